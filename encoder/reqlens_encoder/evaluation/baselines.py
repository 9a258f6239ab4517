"""The keyword methods that the RCT paper compares with. All see the same stemmed words."""

from collections.abc import Callable, Iterable

import bm25s
import numpy as np
import Stemmer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from reqlens.base.problems import InputError
from reqlens.ranking.arrays import Floats
from reqlens_encoder.evaluation.task import RankedLists, Task
from reqlens_encoder.stop_words import content_words

Terms = list[list[str]]

_LSA_TOPICS = 200


def baseline_ranking(name: str, task: Task) -> RankedLists:
    stem = Stemmer.Stemmer("english").stemWords
    queries = [stem(content_words(row.whole)) for row in task.requirements]
    documents = [stem(content_words(text)) for text in _documents(task)]
    if not any(documents):
        subject = "the targets have" if task.lower else f"the code in {task.project.root} has"
        raise InputError(f"{subject} no words to match")
    if task.lower and name == "lsa":
        # With a topic for each of a few dozen targets, this would be the vector space again.
        return task.ranking(latent_semantics(queries, documents, len(documents) // 2 + 1))
    return task.ranking(BASELINES[name](queries, documents))


def vector_space(queries: Terms, documents: Terms) -> Iterable[Floats]:
    weigher = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    matrix = weigher.fit_transform(documents)
    return (matrix @ query.toarray()[0] for query in weigher.transform(queries))


def latent_semantics(queries: Terms, documents: Terms, most: int = _LSA_TOPICS) -> Iterable[Floats]:
    weigher = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    matrix = weigher.fit_transform(documents)
    if min(matrix.shape) < 2:
        return vector_space(queries, documents)
    topics = TruncatedSVD(min(most, _LSA_TOPICS, *matrix.shape), random_state=0)
    reduced = normalize(topics.fit_transform(matrix))
    return (reduced @ query for query in normalize(topics.transform(weigher.transform(queries))))


def best_match(queries: Terms, documents: Terms) -> Iterable[Floats]:
    index = bm25s.BM25()
    index.index(documents, show_progress=False)
    nothing = np.zeros(len(documents), np.float32)
    return (index.get_scores(query) if query else nothing for query in queries)


def probabilistic_network(queries: Terms, documents: Terms) -> Iterable[Floats]:
    """Poirot: P(d|q) is the sum over terms t of P(d|t) P(q,t) / P(q).

    P(d|t) is the term's share of the document. P(q,t) is its count in the query, divided by the
    number of documents that have it.
    """
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(documents)
    joint = counter.transform(queries).multiply(1 / counts.getnnz(axis=0)).tocsr()
    shares = normalize(counts, "l1")
    return (shares @ query.toarray()[0] for query in normalize(joint, "l1"))


BASELINES: dict[str, Callable[[Terms, Terms], Iterable[Floats]]] = {
    "vsm": vector_space,
    "lsa": latent_semantics,
    "bm25": best_match,
    "poirot": probabilistic_network,
}


def _documents(task: Task) -> list[str]:
    """Each candidate's code with its comments, but with no licence header or imports."""
    if task.lower:
        return [row.whole for row in task.lower.requirements.values()]
    texts = [""] * len(task.candidates)
    for place, declaration, lines in task.units:
        code = " ".join(lines[declaration.first_line - 1 : declaration.last_line])
        if task.kind == "method":
            texts[place] += f" {declaration.owner_name} {code}"
        elif not declaration.owner:
            texts[place] += f" {code}"
    return texts
