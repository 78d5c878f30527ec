"""Trains small tokenizers that have the same pipelines as the real families' tokenizer.json."""

import json
from pathlib import Path

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, processors, trainers
from tokenizers.pre_tokenizers import ByteLevel, Metaspace, Sequence, Split

from files import write_json

CHATML = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)


def chatml_with_system(default: str) -> str:
    turn = f"<|im_start|>system\\n{default}<|im_end|>\\n"
    return "{% if messages[0].role != 'system' %}{{ '" + turn + "' }}{% endif %}" + CHATML


def byte_level(corpus: list[str], size: int, digits: str, special: list[str]) -> Tokenizer:
    """Byte-level BPE. Qwen and Llama 3 split text alike, but for how they group `digits`."""
    pattern = (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
        + digits
        + r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = Sequence(
        [Split(Regex(pattern), "isolated"), ByteLevel(add_prefix_space=False, use_regex=False)]
    )
    tokenizer.post_processor = processors.ByteLevel(add_prefix_space=False, trim_offsets=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size - len(special), initial_alphabet=ByteLevel.alphabet(), show_progress=False
    )
    tokenizer.train_from_iterator(corpus, trainer)
    tokenizer.add_special_tokens(special)
    return tokenizer


def qwen_pipeline(corpus: list[str], size: int) -> Tokenizer:
    tokenizer = byte_level(corpus, size, r"\p{N}", ["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    tokenizer.normalizer = normalizers.NFC()
    return tokenizer


def save_tokenizer(tokenizer: Tokenizer, folder: Path, **settings: object) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = {"tokenizer_class": "PreTrainedTokenizerFast", **settings}
    write_json(folder / "tokenizer_config.json", config)


def with_bos(tokenizer: Tokenizer, bos: str) -> processors.TemplateProcessing:
    return processors.TemplateProcessing(
        single=f"{bos} $A",
        pair=f"{bos} $A {bos}:1 $B:1",
        special_tokens=[(bos, tokenizer.token_to_id(bos))],
    )


def llama_pipeline(corpus: list[str], size: int) -> Tokenizer:
    special = ["<|begin_of_text|>", "<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"]
    tokenizer = byte_level(corpus, size, r"\p{N}{1,3}", special)
    tokenizer.model.ignore_merges = True
    tokenizer.post_processor = processors.Sequence(
        [processors.ByteLevel(trim_offsets=False), with_bos(tokenizer, special[0])]
    )
    return tokenizer


def sentence_piece(corpus: list[str], size: int, special: list[str], bos: str) -> Tokenizer:
    """BPE over characters with ▁ for a space, and <0x..> bytes for characters it has not seen."""
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = Metaspace()
    trainer = trainers.BpeTrainer(vocab_size=size - 256 - len(special), show_progress=False)
    learner.train_from_iterator([line for text in corpus for line in text.splitlines()], trainer)
    learnt = json.loads(learner.to_str())["model"]
    pieces = [*special, *(f"<0x{byte:02X}>" for byte in range(256)), *learnt["vocab"]]
    tokenizer = Tokenizer(
        models.BPE(
            {piece: index for index, piece in enumerate(pieces)},
            [tuple(merge) for merge in learnt["merges"]],
            unk_token="<unk>",
            fuse_unk=True,
            byte_fallback=True,
        )
    )
    tokenizer.add_special_tokens(special)
    tokenizer.post_processor = with_bos(tokenizer, bos)
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()])
    return tokenizer


def mistral_pipeline(corpus: list[str], size: int, *, legacy: bool) -> Tokenizer:
    """The legacy form puts ▁ after every special token; the newer only at the very start."""
    tokenizer = sentence_piece(corpus, size, ["<unk>", "<s>", "</s>"], "<s>")
    if legacy:
        tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    else:
        tokenizer.pre_tokenizer = Metaspace(prepend_scheme="first", split=False)
    tokenizer.decoder = decoders.Sequence([tokenizer.decoder, decoders.Strip(" ", left=1)])
    return tokenizer


def gemma_pipeline(corpus: list[str], size: int) -> Tokenizer:
    special = ["<pad>", "<eos>", "<bos>", "<unk>", "<start_of_turn>", "<end_of_turn>"]
    tokenizer = sentence_piece(corpus, size, special, "<bos>")
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    tokenizer.pre_tokenizer = Split(" ", "merged_with_previous")
    tokenizer.add_tokens([AddedToken(text, normalized=False) for text in ("\n", "\n\n", "▁▁")])
    return tokenizer
