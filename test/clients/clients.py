"""clients.py openai URL | wyoming PORT: talks to tts-serve through the protocol's own library."""

import asyncio
import sys

import openai
from wyoming.audio import AudioChunk
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop, SynthesizeVoice

TEXT = "The door is red. The sky is blue."


def by_openai(url):
    client = openai.OpenAI(base_url=url, api_key="none", max_retries=0)
    speech, request = client.audio.speech, {"model": "tts-1", "input": TEXT, "response_format": "pcm"}
    whole = speech.create(voice="alloy", **request).read()
    with speech.with_streaming_response.create(voice="heart", **request) as response:
        assert b"".join(response.iter_bytes()) == whole and len(whole) > 48000
    assert 0.4 < len(speech.create(voice="heart", speed=2, **request).read()) / len(whole) < 0.6
    assert [model.id for model in client.models.list()] == ["tts-1"]
    try:
        speech.create(voice="nobody", **request)
    except openai.BadRequestError as error:
        assert "nobody" in error.message
    else:
        sys.exit("a voice that is not installed spoke")


async def hear(client, last):
    audio = b""
    while (event := await client.read_event()).type != last:
        audio += AudioChunk.from_event(event).audio if AudioChunk.is_type(event.type) else b""
    return audio


async def by_wyoming(port):
    async with AsyncTcpClient("127.0.0.1", port) as client:
        await client.write_event(Describe().event())
        program = Info.from_event(await client.read_event()).tts[0]
        assert program.supports_synthesize_streaming and "cori" in [voice.name for voice in program.voices]
        voice = SynthesizeVoice(name="cori")
        await client.write_event(Synthesize(TEXT, voice).event())
        whole = await hear(client, "audio-stop")
        # As Home Assistant does it. Audio must come before the text has ended.
        for message in SynthesizeStart(voice), SynthesizeChunk(TEXT[:22]), SynthesizeChunk(TEXT[22:]):
            await client.write_event(message.event())
        assert (await client.read_event()).type == "audio-start"
        first = AudioChunk.from_event(await client.read_event()).audio
        for message in Synthesize(TEXT, voice), SynthesizeStop():
            await client.write_event(message.event())
        assert first + await hear(client, "synthesize-stopped") == whole and len(whole) > 44100


if sys.argv[1] == "openai":
    by_openai(sys.argv[2])
else:
    asyncio.run(asyncio.wait_for(by_wyoming(int(sys.argv[2])), 60))
