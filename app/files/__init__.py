"""A visitor's files, to a network and back. No page is in here, and a refusal carries a key, not a sentence.

`reading.read` is the way in. Each of its four stages knows only what the last one made:

    formats/     bytes of any format   ->  a `Sheet` of links and a `Sheet` of people
    meaning/     sheets                ->  `Mentions` (who names whom) and `People`, by evidence or as `Options` say
    joining.py   mentions and people   ->  the links of one network
    doubts.py    the network           ->  a question, if it looks misread
"""
