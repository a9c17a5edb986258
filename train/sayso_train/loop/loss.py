"""What the network is rewarded for."""

import torch
from torch import Tensor
from torch.nn import functional

from ..data.lexicon import BLANK
from ..data.scenes import BEST_MOMENT, STEPS, Scenes
from ..model.network import Outputs
from ..recipe import Loss
from ..units import FIRST_COMMAND

# The log-probability of a token that is given at the wrong time.
_UNTIMELY = -30.0


def losses(outputs: Outputs, scenes: Scenes, weights: Loss) -> dict[str, Tensor]:
    """Each is the mean for a scene, before it is weighed. Those without a weight are left out."""
    terms = {"steps": _steps, "alarm": _alarm, "words": _words, "spelling": _spelling, "sounds": _sounds}
    count = len(scenes.features)
    return {name: term(outputs, scenes) / count for name, term in terms.items() if getattr(weights, name)}


def _steps(outputs: Outputs, scenes: Scenes) -> Tensor:
    return -outputs.classes.masked_fill(~scenes.allowed, -1e4).logsumexp(-1).sum()


def _alarm(outputs: Outputs, scenes: Scenes) -> Tensor:
    """One bad moment makes a false alarm, so the worst counts apart from the average."""
    false_command = (outputs.classes.exp() * ~scenes.allowed)[..., FIRST_COMMAND:].sum(-1)
    return -torch.log1p(-0.99 * _peak(false_command)).sum()


def _words(outputs: Outputs, scenes: Scenes) -> Tensor:
    scene, end, label = scenes.words.T
    steps = end[:, None] + torch.arange(BEST_MOMENT.start, BEST_MOMENT.stop, device=end.device)
    window = outputs.classes.flatten(0, 1).index_select(0, (scene[:, None] * STEPS + steps).flatten())
    window = window.view(*steps.shape, outputs.classes.shape[-1])
    # Where a word ends is only estimated, so its best moment counts apart from the rest.
    peak = _peak(window.take_along_dim(label[:, None, None], 2)[..., 0])
    # Which word it was, however unsure the model is that it stood alone.
    which = functional.cross_entropy(window[..., 1:].mean(1), label - 1, reduction="sum", label_smoothing=0.03)
    return which - 0.7 * peak.sum()


def _peak(scores: Tensor) -> Tensor:
    """Over two steps, as the detector has it."""
    return ((scores[:, 1:] + scores[:, :-1]) / 2).amax(1)


def _spelling(outputs: Outputs, scenes: Scenes) -> Tensor:
    """CTC over the whole scene, on the paths that give each token soon after it was said."""
    scores = outputs.tokens.masked_fill(~scenes.may_spell, _UNTIMELY)
    scores[..., BLANK] *= ~scenes.is_unspelled
    is_token = scenes.tokens != BLANK
    lengths = torch.full([len(scores)], STEPS), is_token.sum(1).cpu()
    loss = functional.ctc_loss(
        scores.transpose(0, 1), scenes.tokens[is_token], *lengths, reduction="sum", zero_infinity=True
    )
    # PyTorch's gradient has a term that cancels only if each step's probabilities sum to 1.
    mass = scores.exp().sum()
    return loss - (mass - mass.detach())


def _sounds(outputs: Outputs, scenes: Scenes) -> Tensor:
    return -(outputs.sounds * scenes.sounds).sum(-1).mean(1).sum()
