"""The engine that fine-tunes a pretrained encoder. PyTorch is loaded only to train or load a model."""

import os
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from corpus.errors import Refusal
from corpus.suggestions.interface import Course, Model, Progress, silent

SETTING = "OPINIONATE_ENCODER"
NOT_INSTALLED = (
    "The encoder needs the extra opinionate[encoder], which is not installed. "
    "In Opinionate's source folder, run ./run install-encoder, or see docs/engines.md."
)
# What a folder must hold, each under one of these names.
FILES = (("config.json",), ("model.safetensors", "pytorch_model.bin"), ("tokenizer.json",))
ENGLISH_SHARE = 0.9  # of the reviews in a known language, for an encoder that knows only English


class Encoder(Struct, frozen=True):
    name: str
    title: str
    english: str  # names on Hugging Face
    multilingual: str

    def problem(self) -> str:
        if not all(map(find_spec, ("torch", "transformers"))):
            return NOT_INSTALLED
        chosen = os.environ.get(SETTING, "")
        folder = Path(chosen).expanduser()
        if not chosen or not (folder.is_dir() or folder.is_absolute() or chosen.startswith(".")):
            return ""
        if not folder.is_dir():
            return f"{SETTING} names the folder {chosen}, which does not exist."
        if missing := [names[0] for names in FILES if not any((folder / name).exists() for name in names)]:
            return (
                f"The folder {chosen}, which {SETTING} names, lacks {' and '.join(missing)}. "
                "Copy all of the model's files into it, or unset the variable."
            )
        return ""

    def source(self, course: Course) -> str:
        """The folder or the name of the encoder to start from."""
        if chosen := os.environ.get(SETTING):
            folder = Path(chosen).expanduser()
            return str(folder.resolve()) if folder.is_dir() else chosen
        known = [review.language for review, _ in course.lessons if review.language]
        return self.english if known.count("en") >= ENGLISH_SHARE * len(known) else self.multilingual

    def train(self, course: Course, progress: Progress = silent) -> Model:
        self._check()
        from corpus.suggestions.encoder import model

        return model.train(self.name, self.source(course), course, progress)

    def load(self, data: bytes) -> Model:
        self._check()
        from corpus.suggestions.encoder import model

        return model.load(data)

    def _check(self) -> None:
        if problem := self.problem():
            raise Refusal(problem)


BASE = Encoder("encoder", "Fine-tuned encoder", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base")
SMALL = Encoder(
    "small-encoder",
    "Small, fast encoder",
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
