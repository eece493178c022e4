"""One module for each kind of question, named after it, with `answer(question, evidence) -> Answer`.

A new kind needs its module here, and its document in `tunery_proto.surrogate.Question`.
"""
