"""Lets `torchrun -m reqlens_encoder` start the command."""

import sys

from reqlens_encoder.cli import main

sys.exit(main())
