"""parts.py VOICE TEACHER TEXT: checks the parts of voices/train that a few steps of training would miss."""

import sys
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.testing import assert_close

from voices.train import pitch, stream
from voices.train.kokoro.corpus import Speech, cut
from voices.train.kokoro.recipe import phase_loss
from voices.train.mel import LOWEST_HZ, RATE
from voices.train.muon import Muon
from voices.train.networks.acoustic import align
from voices.train.networks.fastspeech import FastSpeech
from voices.train.networks.gru import Recurrence
from voices.train.networks.kokoro_filter import HOP, Frames, KokoroFilter, noise_length
from voices.train.networks.transformer import CEPSTRA, STEP, WINDOW, Transformer
from voices.train.networks.wavernn import WaveRNN
from voices.train.recipes.pruning import block_mask, narrow
from voices.train.script import read_script
from voices.train.teacher import Teacher, whole_frames
from voices.train.voice import Voice

voice = Voice(Path("none"), Path(sys.argv[1]), None)


def check_the_recurrence_has_a_grus_gradient():
    gru, x, state = torch.nn.GRU(5, 8), torch.randn(9, 3, 5), torch.randn(3, 8).tanh()
    ours = Recurrence.apply(x @ gru.weight_ih_l0.T + gru.bias_ih_l0, state, gru.weight_hh_l0, gru.bias_hh_l0)
    theirs, pull = gru(x, state[None])[0], torch.randn(9, 3, 8)
    assert_close(ours, theirs)
    assert_close(*(torch.autograd.grad(y, list(gru.parameters()), pull) for y in (ours, theirs)))


@torch.no_grad()
def check_padding_a_batch_changes_nothing():
    model = voice.load("fastspeech", FastSpeech)
    ids = pad_sequence([torch.randint(14, 38, [n]) for n in (9, 30)], batch_first=True)
    frames = 3 * (ids > 0)
    mask = torch.arange(90) < frames.sum(1, keepdim=True)
    both = model.pitch(model.spread(model.encode(ids), frames), mask)
    alone = model.pitch(model.spread(model.encode(ids[:1, :9]), frames[:1, :9]))
    assert_close(both[:1, :27], alone, atol=1e-4, rtol=0)


@torch.no_grad()
def check_the_transformer_speaks_as_it_is_trained():
    model, ids = voice.load("transformer", Transformer), torch.randint(14, 38, [1, 40])
    states, _, frames = model.speak(ids)
    symbol, before = align(frames, torch.arange(0, states.shape[1], STEP))
    assert symbol.shape[1] > WINDOW
    encoded = model.encode(ids)
    text, heard = (
        model.read(encoded, model.tones(encoded, ids > 0), ids > 0),
        torch.zeros(1, symbol.shape[1], CEPSTRA),
    )
    for _ in range(20):  # all steps at once, until what they hear has settled
        steps = model.steps(text, heard, symbol, before // STEP)
        heard[:, 1:] = steps.envelope[:, :-1]
    assert_close(steps.states, states, atol=0.01, rtol=0)


@torch.no_grad()
def check_narrowing_drops_the_units_that_repeat_others():
    wide, states = WaveRNN(64), torch.randn(2000, 64)
    states[:, 8:16], states[:, 56:] = 0.5 * states[:, :8] + 0.3, -states[:, 32:40]
    thin = narrow(wide, states, 48)
    for half, own in enumerate(states.split(32, 1)):
        choices = [torch.cat([own[:, :i], own[:, i + 8 :]], 1) for i in range(0, 32, 8)]
        assert min((thin.hidden[half](x) - wide.hidden[half](own)).abs().max() for x in choices) < 0.01


def check_pruning_keeps_whole_blocks():
    blocks = block_mask(torch.randn(96, 32), 0.25).view(3, 4, 8, 8, 4).sum((2, 4))
    assert set(blocks.flatten().tolist()) == {0, 32} and blocks.sum((1, 2)).tolist() == [256] * 3


def check_muon_agrees_with_pytorchs_and_resumes():
    matrix, bias = torch.randn(24, 8), torch.randn(24)
    ours, theirs = ([x.clone().requires_grad_() for x in (matrix, bias)] for _ in range(2))
    references = [
        torch.optim.Muon(theirs[:1], 0.1, weight_decay=0.02, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(theirs[1:], 0.1, (0.8, 0.99)),
    ]
    muon = Muon(ours, (0.8, 0.99))
    muon.param_groups[0]["lr"] = 0.1
    for _ in range(4):
        for own, other in zip(ours, theirs, strict=True):
            own.grad = torch.randn_like(own)
            other.grad = own.grad.clone()
        for optimiser in muon, *references:
            optimiser.step()
        state, muon = muon.state_dict(), Muon(ours, (0, 0))
        muon.load_state_dict(state)
    assert (ours[0] - theirs[0]).norm() < 0.05 * (matrix - theirs[0]).norm()  # theirs is in bfloat16
    assert_close(ours[1], theirs[1])


def check_the_tracker_follows_a_glide():
    hz = torch.linspace(120, 240, RATE)
    found, voiced = pitch.track(0.2 * ((hz / RATE).cumsum(0) % 1 - 0.5))
    assert voiced.all()
    assert_close(found[3:-3], (hz[128::256] / LOWEST_HZ).log2()[3:-3], atol=0.02, rtol=0)


def check_a_known_pitch_is_confirmed_where_the_audio_has_it():
    tone = (torch.arange(40 * 256) * (2 * torch.pi * 140 / RATE)).sin()
    audio = 0.1 * torch.cat([tone, torch.zeros(20 * 256), tone])
    hz = torch.full([100], 140.0)
    hz[10:14] = 95  # which the audio does not have
    curve, voiced = pitch.confirm(audio, hz)
    assert voiced[15:38].all() and not voiced[10:14].any() and not voiced[43:57].any()
    assert_close(LOWEST_HZ * 2**curve, torch.full([100], 140.0))


def check_every_symbol_gets_a_frame_and_none_is_added():
    assert whole_frames(np.array([1.4, 2.8, 4.2, 9.7])).tolist() == [1, 2, 1, 5]
    assert whole_frames(np.array([2.0, 8.0, 8.0, 8.0])).tolist() == [2, 4, 1, 1]


def check_a_teachers_lengths_match_its_audio():
    teacher = Teacher(sys.argv[2], None, None, 1)
    lines = read_script([Path(sys.argv[3])], teacher.voice)[:4]
    usual, slow = (teacher.speak(lines, [speed] * len(lines)) for speed in (1, 0.8))
    hiss = {"s": [], "ə": []}
    for line, plain, slowed in zip(lines, usual, slow, strict=True):
        assert len(slowed.audio) == slowed.frames.sum() > 1.2 * plain.frames.sum()
        assert (slowed.natural.cumsum(0) - plain.frames.cumsum(0)).abs().max() <= 2
        for symbol, audio in zip(line.symbols, slowed.audio.split(slowed.frames.tolist()), strict=True):
            if symbol in hiss:
                hiss[symbol].append(audio.diff().std(1) / audio.std(1))
    assert torch.cat(hiss["s"]).mean() > 2 * torch.cat(hiss["ə"]).mean()


def check_a_long_sentence_passes_through_a_stream():
    frames = torch.randn(1000, 643)
    written = stream.write(
        stream.Stream(stream.SHAPE.pack(643, 24000, 300), [stream.Sentence(frames, [], [])])
    )
    assert max(len(body) for _, body in stream.records(written)) <= stream.RECORD_BYTES_MAX
    assert torch.equal(stream.read(written).sentences[0].frames, frames)


@torch.no_grad()
def check_a_clip_sounds_as_it_does_in_its_sentence():
    network, rows = KokoroFilter((32, 2), 16, 16).eval(), torch.randn(40, 643)
    rows[:, 512] = torch.linspace(100, 200, 40)
    frames = Frames.of_sentence(rows)
    whole = network.render(Frames(*(x[None] for x in frames)), torch.zeros(2, 1, noise_length(40)))
    for first in -10, 20:
        *fields, audio, mask = (x[None] for x in cut(Speech(*frames, whole.view(-1, HOP)), first, 30))
        made = network.render(Frames(*fields), torch.zeros(2, 1, noise_length(30)), mask).view_as(audio)
        assert_close(made[:, 12:18], audio[:, 12:18], atol=1e-4, rtol=0)
    assert phase_loss(whole, whole) < 0.01 and phase_loss(-whole, whole) > 1.99


for name, check in list(globals().items()):
    if name.startswith("check_"):
        torch.manual_seed(0)
        check()
