"""Where tensors live, and in what precision."""

import torch

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
# bf16 is five times as fast as f32 where the processor has it, and far slower where it is emulated.
FAST_FLOAT = torch.bfloat16 if DEVICE.type != "cpu" or torch.cpu._is_avx512_bf16_supported() else torch.float32


def fast_floats() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=torch.bfloat16 == FAST_FLOAT)
