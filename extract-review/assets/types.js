// The data that Rust gives the app. This file holds types alone, and is never sent to a browser.

/**
 * What the declaration says of one value. Bounds and numeric choices are text, so that they keep their digits.
 * @typedef {object} Spec
 * @property {string} kind
 * @property {string} [description]
 * @property {boolean} [nullable]
 * @property {string[]} [one_of]
 * @property {number} [max_length]
 * @property {Spec} [item]
 * @property {Field[]} [fields]
 * @property {Variant[]} [choices]
 * @property {Variant[]} [variants]
 * @property {string} [tagging]
 * @property {string} [tag]
 * @property {string} [content]
 * @property {number} [type]
 */

/** @typedef {{name: string, label: string, value: Spec}} Field */
/** @typedef {{name: string, label: string, description?: string, value?: Spec}} Variant */
/** @typedef {{name: string, label: string, value: Spec, types?: Spec[]}} Form */
/** @typedef {{document: string, id: string}} Key */

/**
 * @typedef {object} Session
 * @property {string} [user] Absent in the offline file.
 * @property {{upload?: boolean, review?: boolean, approve?: boolean}} may
 * @property {Form[]} forms
 * @property {string} [command] What opens the records of an offline file for editing.
 */

/**
 * A line of the queue.
 * @typedef {object} Summary
 * @property {string} document
 * @property {string} id
 * @property {string | null} name
 * @property {string} status
 * @property {string} standing `blocked`, `warned` or `clean` for an open record, and otherwise its status.
 * @property {string | null} reason
 * @property {number} open_findings How many are not waived.
 * @property {string[]} values The first few, by which a person knows the document.
 * @property {string} updated_at
 * @property {string[]} [viewers]
 */

/** @typedef {{view: string, type: string, q: string}} Filter */
/** @typedef {{records: Summary[], next: string | null, counts: Record<string, number>}} QueuePage */

/** Left, top, right and bottom, as fractions of a page. @typedef {[number, number, number, number]} Box */

/** One printing of a value: its page, its bytes of the text, and its boxes with their pages. @typedef {[number, number, number, [number, Box][]]} Place */

/**
 * @typedef {object} Finding
 * @property {number} gate
 * @property {string} path
 * @property {string} code
 * @property {string | null} rule
 * @property {'error' | 'warning'} severity
 * @property {string} words
 * @property {string} waivable
 * @property {{actor: string, reason: string}} [waiver]
 * @property {string} [duplicate_of]
 * @property {string} [suggestion] JSON text.
 * @property {Place} [place] Where the suggestion or the missed row is printed.
 */

/**
 * What the gates make of a value.
 * @typedef {object} Verdict
 * @property {Finding[]} findings
 * @property {Record<string, Place[]>} places
 */

/**
 * @typedef {object} RecordDetails
 * @property {number} revision
 * @property {string | null} value JSON text, as a JavaScript number would lose digits.
 * @property {string | null} reply What the model said of a failed document.
 * @property {Record<string, string>} amended_by
 * @property {Record<string, number>} confidence
 * @property {Key[]} parts The records that a container's files became.
 * @property {SortedPart[]} sorting The documents that a sorted file holds.
 * @property {string | null} part_of The id of the sorted file that it came of.
 */

/** @typedef {{type: string, first_page: number, last_page: number, id: string}} SortedPart */
/** @typedef {Summary & Verdict & RecordDetails} RecordView */

/**
 * @typedef {object} Page
 * @property {number} number
 * @property {[number, number] | null} size
 * @property {boolean} has_image
 * @property {number} orientation The EXIF orientation that its size and boxes have yet to be turned by.
 * @property {[string, number, Box][]} words The text, the row and the box of each.
 * @property {[number, number][]} phrases Runs of words that print one amount or date, from the first to the last.
 * @property {string | null} text Given where the boxes do not cover it.
 * @property {number} start The byte of the source at which the text begins.
 */

/** @typedef {{pages: Page[], notes: string[], has_file: boolean}} Printed */

/**
 * @typedef {object} Step
 * @property {string} action
 * @property {string} actor
 * @property {string} at
 * @property {number} revision
 * @property {boolean} automatic
 * @property {string | null} model
 * @property {string | null} path
 * @property {string | null} code
 * @property {string | null} reason
 * @property {string | null} reference
 * @property {[number, number] | null} pages The part of a long document that the model was asked about.
 * @property {string | null} failure
 * @property {string[]} named The pointers that the act wrote.
 * @property {string | null} value The whole value afterwards, if it differs from the one before.
 */

/**
 * Where records come from: the service, or the offline file.
 * @typedef {object} Backend
 * @property {() => Promise<Session>} session
 * @property {(filter: Filter, after: string | null) => Promise<QueuePage>} queue
 * @property {(key: Key) => Promise<RecordView>} record
 * @property {(key: Key) => Promise<Printed>} printed
 * @property {(key: Key) => Promise<Step[]>} history
 * @property {(key: Key, page: number) => string} image
 * @property {import('./backend/server.js').Server} [server] Absent where nothing can be changed.
 */

export {};
