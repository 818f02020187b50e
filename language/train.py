"""Trains the reader's models on the example sentences. `make train` runs it; it needs scikit-learn."""

import json
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from language import classifier
from language.classifier import AFTER, BEFORE, REQUESTS, K, Model, Task, WeightTable, feature_id
from language.examples import Example, fingerprint, training_examples
from language.mentions.classifier import MENTIONS

_MIN_EXAMPLES = 3  # A feature or a framing word has to be in this many.
_SMALLEST_WEIGHT = 2  # Of 127. Dropping smaller ones keeps the file small.
_TAGGER_ROUNDS = 8


def train(task: Task[K], examples: list[Example]) -> Model[K]:
    kinds, biases, scale, intents = _train_classifier(task, examples)
    tagged = [each for each in examples if each.kind not in task.untagged]
    frames = {kind.value: _framing_words(task, [each for each in tagged if each.kind == kind]) for kind in kinds}
    common = frozenset().union(*frames.values())
    tags = _train_tagger(task, tagged, frames, common)
    return Model(
        task,
        kinds,
        biases,
        scale,
        intents,
        tags,
        frames,
        common,
        common & _subject_words(task, tagged),
        fingerprint(task, examples),
    )


def _train_classifier(task: Task[K], examples: list[Example]) -> tuple[list[K], list[float], float, WeightTable]:
    groups = [task.features(task.words(each.text)) for each in examples]
    rows = [{feature_id(name): 1 / math.sqrt(len(group)) for group in each for name in group} for each in groups]
    counts = Counter(feature for row in rows for feature in row)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{k: v for k, v in row.items() if counts[k] >= _MIN_EXAMPLES} for row in rows])
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    fitted = LinearSVC(C=task.fit, tol=0.01, random_state=0).fit(matrix, [each.kind for each in examples])
    table, step = _weight_table(vectorizer.feature_names_, fitted.coef_.T, _SMALLEST_WEIGHT)
    biases = [round(each * task.sharpness, 4) for each in fitted.intercept_.tolist()]
    return [task.kind(each) for each in fitted.classes_], biases, step * task.sharpness, table


def _framing_words(task: Task[K], examples: list[Example]) -> frozenset[str]:
    """Return the words that stand outside the arguments, and do so at least a fifth of the time."""
    outside, anywhere = Counter[str](), Counter[str]()
    for each in examples:
        words = task.words(each.text)
        anywhere.update({word.key for word in words})
        outside.update({word.key for word, tag in zip(words, each.tags(words), strict=True) if tag in (BEFORE, AFTER)})
    return frozenset(key for key, count in outside.items() if count >= max(_MIN_EXAMPLES, anywhere[key] / 5))


def _subject_words(task: Task[K], examples: list[Example]) -> frozenset[str]:
    """Return the words that say what or whom a message is about, in over a third of their uses."""
    inside, anywhere = Counter[str](), Counter[str]()
    for each in examples:
        words = task.words(each.text)
        anywhere.update(word.key for word in words)
        inside.update(word.key for word, tag in zip(words, each.tags(words), strict=True) if tag in ("what", "who"))
    return frozenset(key for key, count in inside.items() if count > anywhere[key] / 3)


def _train_tagger(
    task: Task[K], examples: list[Example], frames: Mapping[str, frozenset[str]], common: frozenset[str]
) -> WeightTable:
    """Train an averaged structured perceptron."""
    row_of: dict[int, int] = {}
    tags = task.tags

    def rows(features: list[list[str]]) -> Any:
        return np.array([[row_of.setdefault(feature_id(name), len(row_of)) for name in each] for each in features])

    moves = {kind: rows([classifier.move_features(kind, each) for each in (*tags, "^")]) for kind in frames}
    cases = []
    for each in examples:
        words = task.words(each.text)
        features = rows(task.word_features(words, each.kind, frames[each.kind], common))
        cases.append((features, moves[each.kind], [tags.index(tag) for tag in each.tags(words)]))
    weights, drift = np.zeros((len(row_of), len(tags))), np.zeros((len(row_of), len(tags)))
    order, chance, step = random.Random(0), np.random.default_rng(0), 0
    for _ in range(_TAGGER_ROUNDS):
        for features, move_rows, right in order.sample(cases, len(cases)):
            step += 1
            features = features[:, chance.random(features.shape[1]) > task.forgetfulness]
            guess = classifier.best_path(weights[features].sum(1).tolist(), weights[move_rows].sum(1).tolist())
            for path, sign in ((right, 1), (guess, -1)) if guess != right else ():
                used = np.hstack([features, move_rows[[-1, *path[:-1]]]]), np.array(path)[:, None]
                np.add.at(weights, used, sign)
                np.add.at(drift, used, sign * step)
    uses = np.bincount(
        np.concatenate([np.append(each.ravel(), moved) for each, moved, _ in cases]), minlength=len(row_of)
    )
    return _weight_table(list(row_of), (weights - drift / step) * (uses > 1)[:, None], 1)[0]


def _weight_table(ids: Sequence[int], weights: Any, smallest: int) -> tuple[WeightTable, float]:
    """Round weights to signed bytes, and return them with the worth of one step."""
    step = float(np.abs(weights).max() / 127)
    rounded = np.rint(weights / step).astype(np.int8)
    rounded[np.abs(rounded) < smallest] = 0
    kept = [at for at in np.argsort(ids) if rounded[at].any()]
    return WeightTable.from_bytes(np.array(ids, np.uint32)[kept].tobytes(), rounded[kept].tobytes()), step


def save(model: Model[Any]) -> None:
    frames = {kind: " ".join(sorted(words)) for kind, words in model.frames.items()}
    about = {"fingerprint": model.fingerprint, "scale": model.scale, "biases": model.biases, "frames": frames}
    about["subjects"] = " ".join(sorted(model.subjects))
    members = {"about.json": json.dumps(about).encode()}
    for name, table in (("intents", model.intents), ("tags", model.tags)):
        members |= {f"{name}.ids": table.ids.tobytes(), f"{name}.rows": table.rows.tobytes()}
    with ZipFile(model.task.weights, "w") as file:
        for name, content in members.items():
            file.writestr(ZipInfo(name), content, ZIP_DEFLATED, 9)


if __name__ == "__main__":
    tasks: tuple[Task[Any], ...] = REQUESTS, MENTIONS
    for each in tasks:
        save(train(each, sentences := training_examples(each)))
        print(f"{each.weights.name}: {len(sentences):,} examples, {each.weights.stat().st_size // 1024} KB.")
