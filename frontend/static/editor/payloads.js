// Generated from annotator/editor/payloads.py by tests/annotator/editor/typedefs.py.

/**
 * @typedef {object} Addresses
 * @property {string} sets
 * @property {string} pages
 * @property {string} guidelines
 * @property {string} signIn
 */

/**
 * @typedef {object} AnnotationSet
 * @property {number} id
 * @property {number} review_id
 * @property {string} key
 * @property {string} topic
 * @property {Record<string, any>} meta
 * @property {boolean} training
 * @property {string} text
 * @property {string} language
 * @property {string} direction
 * @property {Array<[number, number]>} tokens
 * @property {Array<Sentence>} sentences
 * @property {string} by
 * @property {"annotator" | "check" | "gold" | "suggestion"} kind
 * @property {boolean} own
 * @property {"both" | "done" | "expression" | "second_pass" | "sentence" | "waiting" | "withdrawn"} step
 * @property {Array<"expression" | "second_pass" | "sentence">} finished
 * @property {boolean} editable
 * @property {Array<number>} open
 * @property {Label} review
 * @property {Array<Label>} labels
 * @property {Array<Span>} spans
 * @property {Record<string, Decision>} decisions
 * @property {Array<Record<string, any>>} plugins
 * @property {Record<string, Record<string, string | Array<string>>>} ruled
 * @property {Array<string>} locked
 * @property {string} reopened
 * @property {string} last_edit
 * @property {number} scheme_version
 * @property {CurrentScheme} [new_scheme]
 */

/**
 * @typedef {object} Attribute
 * @property {string} name
 * @property {Array<string>} [values]
 * @property {string} [title]
 * @property {string} [guidance]
 * @property {Record<string, Array<string>>} [when]
 * @property {boolean} [ordered]
 * @property {boolean} [optional]
 * @property {boolean} [optional_on_antecedent]
 * @property {string} [topicless]
 * @property {boolean} [many]
 * @property {Record<string, string>} [definitions]
 */

/**
 * @typedef {object} Batch
 * @property {string} batch
 * @property {Array<ReviewChange | LabelChange | SpanChange | DecisionChange>} changes
 * @property {"edit" | "redo" | "undo"} [action]
 * @property {number} [scheme_version]
 * @property {string} [seen]
 * @property {boolean} [if_current]
 * @property {boolean} [trial]
 */

/**
 * @typedef {object} Choice
 * @property {number} set
 * @property {string} owner
 * @property {Record<string, string | Array<string>>} attrs
 * @property {Array<string>} words
 */

/**
 * @typedef {object} CurrentScheme
 * @property {Scheme} scheme
 * @property {Record<string, string> | null} rule
 */

/**
 * @typedef {object} Decision
 * @property {"edited" | "imported" | "neither" | "take" | "majority" | "unanimous" | "weighted" | "removed"} choice
 * @property {Array<string>} [annotators]
 * @property {string} [by]
 * @property {string} [reason]
 * @property {string} [basis]
 * @property {string} [rule]
 * @property {number} [confidence]
 * @property {Array<[number, number]>} [at]
 * @property {Array<string>} [compared]
 * @property {Array<string>} [accepted]
 * @property {Array<string>} [rejected]
 */

/**
 * @typedef {object} DecisionChange
 * @property {"decision"} item
 * @property {string} id
 * @property {Decision | null} after
 * @property {Decision | null} [before]
 * @property {boolean} [force]
 */

/**
 * @typedef {object} Edit
 * @property {string} batch
 * @property {string} by
 * @property {string} at
 * @property {string} action
 * @property {Array<ReviewChange | LabelChange | SpanChange | DecisionChange>} changes
 */

/**
 * @typedef {object} EvaluationRule
 * @property {string} [expression]
 * @property {string} [polarity]
 * @property {string} [strength]
 * @property {string} [target]
 * @property {string} [holder]
 * @property {string} [modifier]
 * @property {string} [effect]
 * @property {string} [fact]
 * @property {string} [fact_polarity]
 * @property {string} [positive]
 * @property {string} [negative]
 * @property {string} [negation]
 * @property {string} [increase]
 * @property {string} [decrease]
 * @property {string} [category]
 */

/**
 * @typedef {object} Evaluative
 * @property {string} name
 * @property {Record<string, Array<string>>} when
 * @property {string} [needs]
 */

/**
 * @typedef {object} Finish
 * @property {number} [scheme_version]
 * @property {"both" | "done" | "expression" | "second_pass" | "sentence" | "waiting" | "withdrawn"} [step]
 * @property {boolean} [with_next]
 */

/**
 * @typedef {object} Finished
 * @property {Array<Problem>} problems
 * @property {number | null} next
 * @property {AnnotationSet} [next_set]
 */

/**
 * @typedef {object} Flags
 * @property {number} unsure
 * @property {number} notes
 * @property {number} miscut
 */

/**
 * @typedef {object} Label
 * @property {Record<string, string | Array<string>>} [attrs]
 * @property {Remark} [remark]
 */

/**
 * @typedef {object} LabelChange
 * @property {"sentence"} item
 * @property {number} id
 * @property {Label} after
 * @property {Label} [before]
 * @property {boolean} [force]
 */

/**
 * @typedef {object} Next
 * @property {AnnotationSet | null} set
 * @property {number} [left]
 */

/**
 * @typedef {object} NextQuery
 * @property {number | null} scheme_version
 * @property {number | null} after
 * @property {boolean} with_left
 */

/**
 * @typedef {object} Origin
 * @property {string} source
 * @property {Array<string>} [annotators]
 * @property {string} [by]
 * @property {string} [reason]
 * @property {string} [digest]
 * @property {Array<string>} [attributes]
 * @property {Array<[number, number]>} [at]
 * @property {string} [model]
 * @property {number} [confidence]
 */

/**
 * @typedef {object} Outbox
 * @property {string} outbox
 * @property {string} project
 * @property {string} csrfCookie
 * @property {Addresses} urls
 */

/**
 * @typedef {object} OwnFilters
 * @property {"done" | "to_do" | "waiting" | "withdrawn" | null} state
 * @property {boolean} flagged
 * @property {string} q
 */

/**
 * @typedef {object} OwnReview
 * @property {number} id
 * @property {number} review_id
 * @property {string} key
 * @property {string} topic
 * @property {string} opening
 * @property {string} language
 * @property {string} round
 * @property {boolean} training
 * @property {boolean} excluded
 * @property {"both" | "done" | "expression" | "second_pass" | "sentence" | "waiting" | "withdrawn"} step
 * @property {string} reopened
 * @property {string | null} worked
 * @property {Flags} flags
 * @property {Record<string, string | Array<string>>} label
 * @property {string} page
 */

/**
 * @typedef {object} Problem
 * @property {string} code
 * @property {string} message
 * @property {number} [sentence]
 * @property {string} [span]
 */

/**
 * @typedef {object} Problems
 * @property {Array<Problem>} problems
 */

/**
 * @typedef {object} Remark
 * @property {string} [note]
 * @property {boolean} [unsure]
 * @property {boolean} [miscut]
 * @property {boolean} [nothing]
 * @property {Origin} [origin]
 * @property {number} [score]
 */

/**
 * @typedef {object} Reopen
 * @property {"expression" | "second_pass" | "sentence"} [stage]
 */

/**
 * @typedef {object} ReviewChange
 * @property {"review"} item
 * @property {Label} after
 * @property {Label} [before]
 * @property {null} [id]
 * @property {boolean} [force]
 */

/**
 * @typedef {object} Role
 * @property {string} name
 * @property {Array<string>} to
 * @property {string} [title]
 * @property {string} [guidance]
 * @property {Record<string, Array<string>>} [when]
 * @property {boolean} [single]
 * @property {boolean} [required]
 * @property {boolean} [reference]
 */

/**
 * @typedef {object} Saved
 * @property {Array<ReviewChange | LabelChange | SpanChange | DecisionChange>} changes
 * @property {boolean} [behind]
 */

/**
 * @typedef {object} Scheme
 * @property {string} [name]
 * @property {Array<Attribute>} [sentence]
 * @property {Array<Evaluative>} [evaluative]
 * @property {Array<SpanType>} [spans]
 * @property {Array<Shortcut>} [shortcuts]
 * @property {EvaluationRule} [evaluation]
 * @property {Array<Attribute>} [review]
 */

/**
 * @typedef {object} Sentence
 * @property {number} id
 * @property {number} start
 * @property {number} end
 */

/**
 * @typedef {object} SetQuery
 * @property {number | null} scheme_version
 */

/**
 * @typedef {object} Shortcut
 * @property {string} key
 * @property {string} title
 * @property {string} [type]
 * @property {Record<string, string | Array<string>>} [attrs]
 * @property {boolean} [implicit]
 */

/**
 * @typedef {object} Span
 * @property {string} id
 * @property {string} type
 * @property {Array<[number, number]>} at
 * @property {Record<string, string | Array<string>>} [attrs]
 * @property {Record<string, Array<string>>} [links]
 * @property {string} [note]
 * @property {boolean} [unsure]
 * @property {boolean} [pinned]
 * @property {Origin} [origin]
 * @property {number} [score]
 */

/**
 * @typedef {object} SpanChange
 * @property {"span"} item
 * @property {string} id
 * @property {Span | null} after
 * @property {Span | null} [before]
 * @property {boolean} [force]
 */

/**
 * @typedef {object} SpanType
 * @property {string} name
 * @property {string} [title]
 * @property {string} [short]
 * @property {string} [colour]
 * @property {string} [guidance]
 * @property {string} [pool]
 * @property {boolean} [dependent]
 * @property {Array<Attribute>} [attributes]
 * @property {Array<Role>} [links]
 * @property {boolean} [implicit]
 */

/**
 * @typedef {object} Start
 * @property {string} outbox
 * @property {string} project
 * @property {string} csrfCookie
 * @property {Addresses} urls
 * @property {AnnotationSet} set
 * @property {Scheme} scheme
 * @property {Record<string, string> | null} rule
 * @property {Array<Record<string, any>>} plugins
 * @property {string} name
 * @property {boolean} leads
 */

export {};
