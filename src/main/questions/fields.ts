// Finds the parts of each row that every kind of question has: its columns, its text and its tags.
import { UserError } from '../../shared/errors'
import { withCommas } from '../../shared/format'
import type { ColumnMapping } from '../../shared/question'
import { columnNamed, type Columns, findColumns, mappedNames, MAPPING_ADVICE, namesFor } from './columns'
import type { LayoutRow } from './layouts/layout'
import { hasLoneSurrogate, MAX_CHARACTERS } from './limits'
import { type Fields, isBlank, isRecord, type Refuse, textOf } from './values'

export interface FileRow {
  /** The file and the place in it, for messages. */
  where: string
  fields: unknown
  /** From a sheet, where a list can only be written out as text. */
  isCells?: boolean
}

/** How one set of questions is to be read. */
export interface Importer {
  /** Its path, address or hub id, for messages. */
  source: string
  mapping: ColumnMapping
  seed: number
  warn(warning: string): void
}

export interface NamedRow extends LayoutRow {
  where: string
  refuse: Refuse
}

/** ARC's own files nest the stem and the choices under "question", and Inspect's the rest under "metadata". */
function flattened(fields: Fields, mapping: ColumnMapping): Fields {
  const flat = isRecord(fields.question) ? { ...fields, ...fields.question, question: fields.question.stem } : fields
  const metadata = isRecord(fields.metadata) ? Object.keys(fields.metadata).map((key) => `metadata.${key}`) : []
  const nested = [...metadata, ...mappedNames(mapping)].flatMap((path) => {
    const value = path.split('.').reduce((at: unknown, key) => (isRecord(at) ? at[key] : undefined), fields)
    return value === undefined || !path.includes('.') ? [] : [[path, value]]
  })
  return { ...flat, ...Object.fromEntries(nested) }
}

function refusing(where: string): Refuse {
  return (fault, inForm) => {
    throw new UserError(`${where}: ${fault}.`, undefined, inForm && `${where}: ${inForm}.`)
  }
}

export function listOf(names: string[]): string {
  return names.join(', ').slice(0, 200)
}

export function namedRows(rows: FileRow[], { source, mapping }: Importer): NamedRow[] {
  const records = rows.map(({ where, fields }) =>
    isRecord(fields)
      ? flattened(fields, mapping)
      : refusing(where)('a question must be an object with "question", "answer" and any "options"'),
  )
  const columnsOf = columnFinder(records, mapping, refusing(source))
  return records.map((fields, i) => {
    const { where, isCells } = rows[i]
    const refuse = refusing(where)
    return { ...layoutRow(fields, columnsOf(fields), refuse), isCells, where, refuse }
  })
}

/** A column is blank if it holds nothing in any row, or null in this one. In a sheet one empty cell may be a slip. */
function columnFinder(records: Fields[], mapping: ColumnMapping, refuse: Refuse): (fields: Fields) => Columns {
  const present = new Set<string>()
  const filled = new Set<string>()
  for (const fields of records) {
    for (const [name, value] of Object.entries(fields)) {
      present.add(name)
      if (!isBlank(value)) filled.add(name)
    }
  }
  const absent = mappedNames(mapping).find((name) => columnNamed(name, [...present]) === undefined)
  if (absent !== undefined) refuse(`there is no column "${absent}" among: ${listOf([...present])}`)

  const known = new Map<string, Columns>()
  return (fields) => {
    const names = Object.keys(fields)
    const blank = names.filter((name) => fields[name] === null || !filled.has(name))
    const key = JSON.stringify([names, blank])
    if (!known.has(key)) known.set(key, findColumns(names, blank, mapping))
    return known.get(key)!
  }
}

export function notUnderstood(fault: string, refuse: Refuse): never {
  return refuse(`${fault}. ${MAPPING_ADVICE.inFile}`, `${fault}. ${MAPPING_ADVICE.inForm}`)
}

export function lacking(part: 'question' | 'options' | 'answer', fields: Fields): string {
  return `no ${part} (${namesFor(part)}) among: ${listOf(Object.keys(fields))}`
}

function layoutRow(fields: Fields, columns: Columns, refuse: Refuse): LayoutRow {
  if (columns.fault) refuse(columns.fault)
  if (columns.question === undefined) notUnderstood(lacking('question', fields), refuse)
  const question = questionText(fields[columns.question], refuse)
  // Some of BIG-bench's tasks ask everything in their prefix.
  if (!question.trim() && !fields.task_prefix) refuse('the question is missing')
  return { fields, columns, question, answer: columns.answer === undefined ? undefined : fields[columns.answer] }
}

/** SimpleQA writes its metadata out as a Python dict. */
function metadataOf({ metadata }: Fields): Fields {
  if (isRecord(metadata)) return { topic: metadata.subject, ...metadata }
  return { topic: /^\{'topic': '([^'\\]*)'/.exec(textOf(metadata) ?? '')?.[1] }
}

export function tagsOf({ fields, columns }: LayoutRow): Record<string, string> {
  const metadata = metadataOf(fields)
  const tags = (['id', 'topic', 'group', 'lockedAnswer'] as const).flatMap((part) => {
    const name = columns[part]
    const value = textOf(name ? fields[name] : metadata[part])
    return value ? [[part, value]] : []
  })
  return Object.fromEntries(tags)
}

/** @param answers Its options, or its accepted answers and its working. */
export function checkTexts(question: string, answers: string[], tags: string[], refuse: Refuse): void {
  if (!question) refuse('the question is missing')
  if (question.length + answers.join('').length > MAX_CHARACTERS) {
    refuse(`the question is past the limit of ${withCommas(MAX_CHARACTERS)} characters`)
  }
  if ([question, ...answers, ...tags].some(hasLoneSurrogate)) {
    refuse('its text holds half of a Unicode character (a lone surrogate). It may have been cut short')
  }
}

/** Inspect's `input` may be a list of chat messages. */
function questionText(value: unknown, refuse: Refuse): string {
  if (!Array.isArray(value)) return textOf(value) ?? ''
  const [message] = value as unknown[]
  if (value.length === 1 && isRecord(message) && message.role === 'user') return questionText(message.content, refuse)
  const fault = 'the question must be text or one user message. A system prompt goes'
  return refuse(`${fault} in the study, as "prompt.system"`, `${fault} under “System prompt”`)
}
