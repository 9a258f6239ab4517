"""`reqlens-encoder export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from reqlens_encoder.export.folders import write_model
from reqlens_encoder.pretrained import Pretrained, refuse_further_stages


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="its name on huggingface.co, or its folder")
    parser.add_argument("--out", type=Path, required=True, help="folder for the model")
    parser.add_argument("--float", action="store_true", help="keep float32 instead of int8")


def run(arguments: Namespace) -> None:
    network = Pretrained(arguments.model)
    refuse_further_stages(arguments.model)
    write_model(network, network.tokenizer, arguments.out, in_int8=not arguments.float)
