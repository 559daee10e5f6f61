"""The feature templates of the pointers.

A bare name is a column of the word that is pointed to, from `_word_columns.py`. ``cue.lemma`` is a
column of a reference word, and ``cue:commas`` a relation to it, from `_relations.py`. The
references are the ``cue``, the ``first`` or ``last`` word of a piece that is already known, and a
span's ``head``. A saved model names its features, so a name must keep its meaning.

Of the columns, ``list`` names the word list that a word is in. A ``run`` is the words between two
punctuation marks, its ``opening`` and ``closing``. ``last_quoted``, ``last_has_cue`` and
``last_run`` describe the previous sentence or run. ``major1`` is the next phrase that is not minor,
and ``past_major1`` the previous one. ``whole`` says whether a quoted stretch fills its sentence.
"""

from sklearn_quote._core.table import templates

CUE = templates("""
    bias; lower; lemma; tag; shape; ending tag; list tag; list quoted; quoted tag; quoted lemma
    before tag; after tag; before after tag; after list; after lemma; before lemma; lemma tag
    lower-1; lower+1; lower-2; lower+2; tag-1 tag; tag tag+1; tag-2 tag-1 tag; tag tag+1 tag+2
    lemma lower+1; lemma lower-1; lemma tag+1; lemma tag-1; lemma tag+1 tag+2; lemma lower+2
    tag lower+1; tag lower-1; list lower+1; list tag-1 tag+1; lemma-1 tag; lemma-2 tag
    list-1 list list+1; shape-1 tag; shape+1 tag; verbs_behind verbs_ahead list
    cues_behind cues_ahead list tag; cues_behind lemma; cues_behind cues_ahead quoted
    headline tag list
    before-1 tag-1 tag after; before tag tag+1 after+1
    lemma next1; lemma next1 next2; lemma major1; lemma major1 major2; lemma major1 major2 major3
    list next1 next2; list next1 next2 next3; list major1; list major1 major2
    list major1 major2 major3; list phrase major1 major2; phrase major1 major2; phrase next1 next2
    lemma previous1; list previous1 previous2; list past_major1 phrase
    list past_major1 past_major2 phrase; past_major1 phrase major1
    past_major2 past_major1 phrase major1; opening closing list; opening closing tag; opening lemma
    closing lemma; opening list run_ahead; opening before tag closing
    marks_ahead marks_behind list quoted; marks_ahead lemma; marks_behind lemma
    marks_ahead major1 list; marks_behind verbs_behind opening tag; lemma next_head; next_head
    past_major_head; past_major_tag list; previous_head list; phrase_first list; phrase_first lemma
    lemma finite_distance; list finite_distance next1; lemma verbs_ahead
    run_first list; run_first; head_list-1 list; head_list-1 lemma; sentence_end next_quoted list
    lemma head_list+1 closing; lemma tag+1 closing verbs_ahead; lemma head_tag+1 major1 run_ahead
    lemma before
    title_case+1 list; title_case+1 lemma; title_case-1 before list
    run next_run list; last_run run list; run next_run lemma; last_run opening lemma
""")

# The piece of content before the cue.
LEFT_END = templates("""
    after; tag; lower; lower+1; after tag+1; after lower+1; quoted edge; edge after; closes next1
    closes next1 next2; closes phrase after; cue:words; cue:words after; cue:phrases after
    cue:commas after; cue:commas cue:verbs after; cue:subjects cue:commas after cue.kind
    cue:sentences cue:paragraphs edge; cue:sentences edge cue.words_ahead
    cue:sentences edge cue.verbs_ahead cue.marks_ahead; cue:sentences cue:paragraphs whole has_cue
    cue:quoted; cue:stretches edge; verbs_behind after; verbs_behind quoted after cue.kind
    words_behind after; words_behind after cue.kind; cue.lemma after; cue.lemma cue:words
    cue.tag cue:words after; cue.closing after; cue.major1 after; cue.major1 cue.major2 after
    cue.next1 after edge; cue.closing cue.run_ahead after; cue.verbs_ahead after edge; cue:cues
    cues_behind after; cues_behind edge; cue:clauses after; cue:ands after
    cue.quoted cue:same_stretch; sentence_first after; sentence_first verbs_behind cue.kind
    closes next1 cue:phrases cue.kind; cue.after after cue:commas
    title_case edge
    after run next_run; after last_run run cue.kind
""")
NO_LEFT = templates(
    """
    cue.lemma; cue.tag; cue.opening cue.closing; cue.after; cue.major1; cue.major1 cue.major2
    cue.next1; cue.marks_behind; cue.verbs_behind cue.kind; cue.verbs_ahead cue.marks_ahead
    cue.words_ahead; cue.before cue.kind; cue.past_major1 cue.phrase; cue.lower+1
    cue.verbs_behind cue.marks_behind cue.verbs_ahead
    """,
    within="none",
)
LEFT_START = templates("""
    before; tag; lower; lower-1; before lower; before tag; before lower-1; before tag-1
    opens phrase; opens previous1 phrase; opens phrase next1; opens phrase major1 major2
    opens past_major1 past_major2 phrase; quoted edge; edge before; edge whole; edge marks_behind
    marks_behind before; cues_behind before; verbs_behind before; words_behind before
    verbs_behind opens phrase; last:same_stretch edge last.edge; last.edge last.whole edge before
    last.edge last:unquoted before; last:words; last:all_verbs before; last:all_verbs
    last:commas before; last:commas last:verbs before verbs_behind; last:dashes before; last:colons
    last:colons before; last:cues; last:cues before; last:ands before lower
    last:sentences last:paragraphs edge; last:sentences last:unquoted has_cue
    last:sentences last:paragraphs last:stretches edge; last:sentences last_quoted before edge
    last:sentences before edge last_has_cue; last:sentences last.edge edge last:unquoted
    cue.lemma before; cue.kind before; cue.kind opens phrase; cue.closing before
    shape shape+1 before; shape-1 before; list-1 before; words_behind before tag-1 verbs_behind
    cue.quoted quoted edge; marks_behind last.quoted last:unquoted before
    before run next_run; before last_run run; before last_run run_first-1
""")

# A piece after the cue. `state` says what content there is so far, and `last` is its last word if
# it is after the cue, or else the cue.
RIGHT_START = templates(
    """
    lower; tag; before; lower-1; lower-2 lower-1; tag-1 tag; before tag; before lower; lower tag+1
    tag-1 lower; lower-1 tag; tag tag+1 tag+2; list-1 tag; opens phrase; opens phrase next1 next2
    opens phrase major1; opens phrase major1 major2; opens phrase major1 major2 major3
    opens previous1 phrase major1; opens previous2 previous1 phrase; opens finite_distance phrase
    opens verbs_ahead phrase; quoted edge; edge before whole; edge stretch whole
    last:words; last:words tag; last:words lower; last:words before; last:phrases opens phrase
    last:phrases opens phrase major1; last:sentences last:paragraphs edge has_cue
    last:sentences last:paragraphs before has_cue whole; last:sentences quoted cue.sentence_end
    last:verbs last:commas opens; last:thats lower; last:thats edge; last:stretches edge
    last:quoted last:cues; last:verbs last:thats last:stretches; last:subjects opens phrase
    last:prepositions last:subjects last:commas opens; last:colons before; last:commas before lower
    last:commas before opens phrase
    cue.lemma last:words; cue.lemma lower; cue.lemma opens phrase; cue.lemma last:phrases opens
    cue.lemma before; cue.lemma lower-1; cue.lemma last:subjects opens phrase; cue.lemma edge
    cue.list opens phrase major1; cue.kind before last:commas; cue.kind last:words
    cue.opening before; cue.opening cue.closing edge last:sentences
    cue.opening last:words opens phrase; cue.major1 last:phrases opens phrase
    cue.next1 cue.next2 last:phrases opens; cue.marks_behind edge last:sentences last:paragraphs
    cue.quoted last:same_stretch; last.after last:sentences edge
    last.quoted last:sentences last:paragraphs; last.edge last:paragraphs edge
    title_case edge; list-1 tag tag+1; tag-1 tag finite_distance; shape-1 shape tag+1
    before run next_run cue.kind; before last_run run cue.kind; before run run_list cue.kind
    before run run_first; before run run_ahead closing; last:commas last:verbs before run cue.kind
    unbroken last:sentences; unbroken last:sentences edge; unbroken before
    """,
    within="state",
)
NO_RIGHT = templates(
    """
    cue.lemma; cue.opening cue.closing; cue.after; cue.major1; cue.major1 cue.major2
    cue.marks_ahead; cue.verbs_ahead cue.kind; cue.words_ahead; last.after
    cue.sentence_end cue.next_quoted; cue.before cue.kind; cue.run_ahead cue.closing
    """,
    within="none state",
)
RIGHT_END = templates("""
    after; lower; tag; lower+1; tag+1; after lower+1; after tag+1; after tag; after tag+1 tag+2
    after lower+1 tag+2; after lower+1 lower+2; after lemma+1; after lower+1 list+2
    after list+1 tag+1; after list+1 list+2 list+3; closes next1; closes next1 next2
    closes next1 next2 next3; closes major1 major2 after; closes major1 major2 major3 after
    closes phrase next1; closes next1 verb_list verb_distance; closes next1 verb_lemma
    closes lower+1 verb_tag verb_distance; closes next1 next2 cue:same_tense
    closes next1 cue:same_tense finite_distance cue.tag; closes next1 next2 cue.tag
    closes next1 next2 first.kind; closes next1 next2 first.verb_tag
    closes next1 verb_list cue.kind
    quoted edge; edge after; edge next1; edge next1 next2; edge marks_ahead; marks_ahead after
    cues_ahead after; cue_follows after; cue_follows closes next1; verbs_ahead after
    words_ahead after; words_ahead closes next1; first:same_stretch quoted edge first.edge
    first.edge first.whole edge after; first.edge first:unquoted after
    first.edge first:unquoted closes next1; first:quoted marks_ahead closes next1
    first:words; first:all_verbs after; first:all_verbs first.kind; first:all_verbs closes next1
    first:verbs first:clauses closes next1; first:verbs first:thats closes next1 next2
    first:commas after; first:commas after next1; first:commas first:verbs after verbs_ahead
    first:dashes after; first:colons; first:colons after; first:cues; first:cues after
    first:ands closes next1; first:ands after; first:clauses after
    first:sentences first:paragraphs quoted edge; first:sentences first:unquoted has_cue
    first:sentences first:paragraphs first:stretches edge; first:sentences first.before after
    first:sentences next_quoted after edge; first:sentences after edge next_has_cue
    first:sentences first:paragraphs cue.after first.quoted
    first:sentences first.edge edge first:unquoted
    cue.lemma after; cue.lemma closes next1; cue.kind after; cue.opening after
    cue.opening closes next1; cue.run_first after; cue.past_major1 cue.past_major2 after
    cue.past_major1 closes next1; cue.verbs_behind after next1
    cue.verbs_behind cue.words_behind after; cue.headline after; cue.quoted quoted edge
    state after; state edge; cue.past_major1 cue.phrase closes next1
    after next_run; after next_run second_run; after run next_run; after next_run first:all_verbs
    after next_run lower+1; after next_run run_list+1; after next_run second_run cue.kind cue.run
    unbroken first:sentences first:unquoted; unbroken after next_quoted; unbroken first:colons
""")

# The head of the source.
SOURCE = templates(
    """
    lower; tag; shape; list; list tag; head; head_tag; phrase_first; before; after; governed
    phrase; previous1; next1; previous1 phrase; previous1 phrase next1; previous2 previous1 phrase
    next1 next2; major1; major1 major2; major1 major2 major3; past_major1 phrase
    past_major1 past_major2 phrase; past_major1 phrase major1; governed past_major1 major1
    governed major1 head_tag; governed verbs_behind; governed verbs_behind major1
    governed words_behind; governed run_first; governed opening; previous_head; next_head; lower+1
    quoted cue.quoted; list governed; finite_list governed major1
    verbs_behind governed finite_distance
    cue:words; cue:phrases; cue:phrases governed; cue:sentences; cue:sentences cue.words_behind
    cue:commas cue:verbs; cue:commas cue:verbs governed; cue:commas cue:verbs cue:subjects
    cue:verbs cue:clauses governed cue.kind; cue:verbs cue:clauses cue:ands governed
    cue:persons governed; cue:persons cue:verbs governed head_tag; cue:cues governed
    cue:stretches cue:quoted; cue:dashes governed; cue:subjects governed
    cue:commas governed phrase cue.before; cue:thats cue:verbs
    cue.lemma; cue.tag; cue.tag cue:phrases; cue.previous1 cue.phrase
    cue.previous1 cue.phrase cue:phrases governed; cue.previous1 cue.phrase verbs_behind governed
    cue.previous1 cue.phrase cue:verbs governed; cue.previous1 cue.phrase governed major1
    cue.past_major1 cue.past_major2 cue:subjects governed; cue.previous1 cue:commas phrase
    cue.opening cue:phrases; cue.opening cue.before governed cue:subjects; cue.lemma cue:phrases
    cue.lemma governed; cue.next1 cue:phrases; cue.lower-1 cue:subjects governed; cue.lemma list
    cue.kind list; cue.kind head_tag verbs_behind governed; cue.closing cue:commas
    cue.opening phrase_first; cue.ending ending; cue.ending phrase_first
    cue.opening cue.lower+1 cue:phrases
    last_run run next_run governed; run next_run second_run governed; run run_list governed opening
    run cue.run cue:commas governed; last_run run cue.run cue:verbs
    """,
    within="cue:side",
)
NO_SOURCE = templates(
    """
    cue.lemma; cue.tag; cue.opening cue.closing; cue.before cue.after; cue.previous1 cue.phrase
    cue.past_major1 cue.phrase cue.major1; cue.lower-1; cue.lower+1; cue.words_behind
    cue.before cue.next1; cue.phrase_first; cue.verbs_behind cue.previous1
    cue.opening cue.words_behind cue.lower+1; cue.lower; cue.past_major1 cue.past_major2
    """,
    within="none",
)

# The first word of a source or a cue, from its head, or with `state` the last.
EXTENT = templates(
    """
    lower; tag; list; before; after; opens phrase; closes next1; closes next1 next2
    lower-1; lower+1
    tag-1 tag; tag tag+1; tag-1 lower; tag lower+1; opens previous1 phrase; before tag; after tag+1
    closes lower+1 head_list+2; closes lower+1 shape+2; shape shape+1; shape-1 shape; list-1; list+1
    closes lower+1 next_head; closes lower+1 lower+2; head:words; head:phrases closes; head:commas
    head:phrases opens; head:dashes; head:verbs; head:clauses; head:prepositions closes next1
    head:commas after; head.tag closes next1; head.list closes lower+1; head.lemma head:words
    head.lemma lower; head.kind lower; head.kind tag; cue:words; cue:side cue:phrases closes
    cue:side after; cue:side cue:commas after; cue:side closes next1 cue.kind
    """,
    within="state",
)
