"""How each network learns."""

from .adversarial import MelGANRecipe, SourceFilterRecipe
from .fastspeech import FastSpeechRecipe
from .imitation import FastSpeechImitation, SourceFilterImitation
from .recipe import Recipe
from .transformer import TransformerRecipe
from .wavernn import SmallWaveRNNRecipe, WaveRNNRecipe

# In the order of training: some start from, or listen to, those before them.
RECIPES: dict[str, type[Recipe]] = {
    "fastspeech": FastSpeechRecipe,
    "transformer": TransformerRecipe,
    "source-filter": SourceFilterRecipe,
    "melgan": MelGANRecipe,
    "wavernn": WaveRNNRecipe,
    "wavernn-small": SmallWaveRNNRecipe,
}
PRUNINGS: dict[str, type[Recipe]] = {
    "fastspeech": FastSpeechImitation,
    "source-filter": SourceFilterImitation,
}
