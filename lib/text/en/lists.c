/* English words by class, each list in the form that tts_word_in takes. */
#include "text/en/english.h"

/* Words that are more likely to begin a sentence than to be a name. */
const char tts_sentence_starters[] =
    " a about after again all also although an and another any are as at be because before both"
    " but by can come could did do does dr during each even every for from go had has have he"
    " her here his how however i if in instead is it its just later let many maybe meanwhile"
    " most mr mrs ms my never next no nobody not nothing now of often oh on once one only or"
    " other our perhaps please she should since so some soon still such thank thanks that the"
    " their then there these they this those though thus to today tomorrow unfortunately until"
    " was we well were what when where which while who why will with would yes yesterday yet you"
    " your ";

const char tts_capitalized_words[] = " i ";

/* Words that cannot end a heading or an item of a list. */
const char tts_leading_words[] =
    " a an and as at but by dr for from her his in into is mr mrs my of on or our than that the"
    " their to was were with your ";

const char tts_prepositions[] =
    " about after around at before by during for from in inside on outside since till under"
    " until within ";

/* Words that keep their hyphen when a line breaks after it. */
const char tts_hyphenated_words[] =
    " all eighty fifty first forty good half high ill ninety old one self seventy sixty thirty"
    " three twenty two well ";

/* A Roman numeral after one of these is a cardinal. */
const char tts_counted_words[] =
    " act adventure annex apollo appendix article book bowl canto category chap chapter class"
    " division episode fig figure grade group league lecture lesson letter level mark mk no"
    " number page part phase plate psalm round scene schedule season section series sonnet stage"
    " stanza step table tier title type vatican vol volume war ";

/* A Roman numeral after one of these is an ordinal. */
const char tts_regnal_names[] =
    " abdullah adrian afonso albert alexander alfonso amenhotep anne augustus baldwin benedict"
    " boniface carl carlos catherine charles christian clement conrad constantine darius david"
    " edward elizabeth faisal felipe ferdinand francis franz frederick friedrich george gregory"
    " gustav gustavus haakon harald harold hassan henri henry innocent isabella ivan james john"
    " joseph juan julius justinian karl leo leopold louis ludwig manuel mary maximilian"
    " mehmed michael mohammed murad napoleon nicholas olaf oscar otto paul pedro peter philip"
    " philippe pius ptolemy rama ramesses ramses richard robert rudolf selim sigismund sixtus"
    " stephen thutmose umberto urban victor wilhelm william ";

/* An A after one of these is a letter. */
const char tts_labelled_words[] =
    " annex apartment appendix apt block building flat seat suite unit category class column "
    "division exhibit figure gate grade"
    " group hall hepatitis item letter level list model option part phase plan point press room"
    " row schedule section serie series side table team type vitamin wing zone ";

/* Words and names of up to three letters, and those of four that begin with a vowel. In capitals,
 * any other such is spelt. */
const char tts_short_words[] =
    " ah am an as at be by do go ha he hi if in is it me my no of oh on or ow ox so to up us we"
    " ye"
    " ace act add age ago aid aim air ale all amy and ann ant any ape arc are ark arm art ash"
    " ask ate awe axe bad bag ban bar bat bay bed bee beg ben bet bid big bin bit bob boo bow box"
    " boy bud bug bus but buy bye cab can cap car cat cod con cop cow cry cub cue cup cut dad"
    " dam dan day den dew did die dig dim dip dog don dot dry due dug duo dye ear eat egg ego"
    " elf elm end eve eye fan far fat fax fed fee few fig fin fit fix fly foe fog foo for fox"
    " fry fun fur gag gap gas gay gel gem get gin god got gum gun gut guy gym had ham has hat"
    " hay hen her hey hid him hip his hit hog hop hot how hub hue hug hum hut ice icy ill ink"
    " inn ion its ivy jam jar jaw jay jet jew jim job joe jog joy jug key kid kim kin kit lab"
    " lad lag lap law lay led lee leg leo let lid lie lip lit log los lot low mac mad man map mat"
    " max may men met mix mob mod mom mop mud mug mum nap net new nil nod non nor not now nun"
    " nut oak oar odd off oil old one opt orb ore our out owe owl own pad pal pan par pat paw"
    " pay pea peg pen per pet pie pig pin pit pod pop pot pro pub pun put rag ram ran rap rat"
    " raw ray red rex rib rid rig rim rio rip rob rod rot row roy rub rug rum run rye sad sam"
    " san sat saw say sea see set sew sex she shy sin sip sir sit six ski sky sly sob son sow"
    " soy spa spy sub sue sum sun tab tag tan tap tar tax tea ted ten the thy tie tim tin tip"
    " toe tom ton too top tow toy try tub tug two urn use van vat vet via vow wag war was wax"
    " way web wed wet who why wig win wit woe won wow yay yen yes yet you zap zen zip zoo"
    " able ache acid acme acre acts adam adds afar aged ages ahab ahoy aide aims airy ajax akin"
    " alan alas alex ally alms aloe alps also alto amen amid andy anew anna anne anon anti ants "
    "apes"
    " apex aqua arab arch area aria arid arms army arts asia asks atom atop aunt aura auto avid"
    " away axes axis axle each earl earn ears ease east easy eats echo eden edge edit eels eggs"
    " else emit emma ends envy epic eric etch euro even ever evil exam exec exit expo eyed eyes"
    " icon idea idle idol inch info inns into ions iota iowa iran iraq iris iron isle itch item"
    " ivan oaks oars oath oats obey oboe odds odor ogre ohio oils oily okay omen omit once ones"
    " only onto onyx oops ooze opal open opus oral oslo ouch ours oust oval oven over owed owes"
    " owls owns oxen ugly undo unit unix unto upon urge used user uses utah ";

/* Said as words, though the rules would spell them. */
const char tts_acronyms[] =
    " aids ajax ansi ascii asean bios captcha cern dos efta fifa gif ikea imax jpeg json lan"
    " mpeg nasdaq nato nimby ok opec osha pisa raid rom sars scuba sim snafu spam swat uefa"
    " unesco unicef unprofor wan wysiwyg yaml ";

/* Spelt, though the rules would take them for words. */
const char tts_initialisms[] =
    " asap byob cdma fyi hdmi lapd naacp nasl ncaa nypd nyse rspca sdio unhcr usaf usda ussr"
    " wasd ymca ywca ";

/* Said as they stand, though they have no vowel. */
const char tts_interjections[] =
    " brr brrr cwm grr grrr hm hmm hmmm hmph mhm mm mmm mmmm nth pfft psst pst sh shh shhh tsk"
    " zzz zzzz ";

const char tts_streets[] =
    " ave avenue blvd boulevard cir circle court ct dr drive expressway expy highway hwy lane ln"
    " parkway pkwy pl place plaza rd road sq square st street ter terrace way ";

/* Four digits or more after one of these are said one by one. */
const char tts_code_words[] =
    " account code doi ext extension isbn issn oclc otp passcode password pin pmc pmid postcode"
    " ref serial tel zip ";

/* Books of the Bible. A Roman numeral before one of these is an ordinal. */
const char tts_numbered_books[] =
    " chronicles corinthians kings maccabees samuel thessalonians timothy ";

/* A number with a point after one of these is a version. */
const char tts_software[] =
    " android clang debian django fedora gcc go ios java kernel linux llvm macos node perl php"
    " python release ruby rust ubuntu v ver version ";

/* File extensions and parts of addresses that are spelt out, though they are pronounceable. */
const char tts_file_types[] =
    " ai api au avi ca cgi cli cpu de edu es etc eu gui id ini io iso it nz os pid py ru ui uid"
    " uk uri url us usb usr ";

const char tts_determiners[] = " a an another any each eight every five four her his its my nine "
                               "one our seven six ten that the"
                               " their these this those three two your ";

/* These are no nouns, though they may follow an amount. */
const char tts_function_words[] =
    " about above after again ago against along also always an and are around as at away back be "
    "because"
    " been before behind below between but by came can could did do does down during each earlier"
    " every for from goes had has have he her here his i if in into is it its later left less made "
    "may"
    " might more must my not now of off on once only onto or our out over paid per perhaps plus "
    "seems"
    " she should since so spent still than that the their then there they this through times to "
    "today"
    " too took towards under until up versus was we went were what when where whereas which while "
    "who"
    " will with within without would yesterday yet you your last next tomorrow ";

const char tts_speech_verbs[] =
    " added answered asked asks barked begged breathed called cried cries demanded echoed enquired"
    " exclaimed gasped groaned growled hissed inquired insisted interrupted laughed murmured "
    "muttered"
    " pleaded protested queried repeated replied retorted roared said says screamed shouted shouts"
    " shrieked sighed snapped sobbed stammered whispered wondered yelled ";

/* What a fraction may be a part of, with no "of". */
const char tts_portions[] =
    " acre cup cups full gallon inch inches mile miles ounce pint pound stick"
    " tablespoon teaspoon turn ";

/* "2/5" after one of these is the second of five. */
const char tts_stages[] = " attempt batch day epoch file game image item lap photo question retry"
                          " set slide task test track try update week ";

const char tts_time_zones[] = " bst cdt central cest cet cst ct eastern edt est et gmt ist jst mdt"
                              " mountain mst mt pacific pdt pst pt utc ";
