// A comparison's tables in LaTeX. They need booktabs alone, and compile under any engine whatever the names hold.
import type { Comparison } from '../../../shared/comparison'
import { counted, printableLine } from '../../../shared/format'
import { briefCaveats, shortened } from '../../figures/comparison/quantities'
import { comparisonTables, inParts, type Table } from '../../figures/comparison/tables'

const GROUPS_IN_A_TABLE = 3
/** LaTeX holds few floats back, and stops when it has too many. */
const TABLES_BEFORE_FLUSH = 16

const HEAD = String.raw`% Written by Lockbench. Needs \usepackage{booktabs}.
% \lockbenchchar{code}{character} sets a character beyond ASCII. Where pdfLaTeX has no font for it, its code is shown.
% To set every one as it is, put \newcommand{\lockbenchchar}[2]{#2} in the preamble.
\providecommand{\lockbenchchar}[2]{%
  \ifdefined\Umathcode #2\else\ifcsname u8:\detokenize{#2}\endcsname
    {\def\TextSymbolUnavailable##1{[U+#1]\def\TextSymbolUnavailable####1{}}#2}%
  \else[U+#1]\fi\fi}`

const ESCAPES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{\\char34}',
  '`': '\\textasciigrave{}',
  "'": '\\textquotesingle{}',
  '-': '-{}',
  '−': '$-$',
  '×': '$\\times$',
  '’': "'{}",
  '“': '{}``{}',
  '”': "''{}",
}

function escapedCharacter(character: string): string {
  if (Object.hasOwn(ESCAPES, character)) return ESCAPES[character]
  if ('#$%&_{}'.includes(character)) return `\\${character}`
  const code = character.codePointAt(0)!
  return code < 128 ? character : `\\lockbenchchar{${code.toString(16).toUpperCase().padStart(4, '0')}}{${character}}`
}

/** Anyone's text, as LaTeX that prints it. A long word may break anywhere, and so may a script that has no spaces. */
export function texText(text: string): string {
  return printableLine(text.normalize())
    .split(' ')
    .map((word) => {
      const mayBreak = word.length > 16 || /[\u0370-\u1fff\u2e80-\u{10ffff}]/u.test(word)
      return [...word].map(escapedCharacter).join(mayBreak ? '\\allowbreak{}' : '')
    })
    .join(' ')
}

/** `\tabularnewline` would read a bracket or a star that starts the next row, so every cell starts with a brace. */
function texRow(cells: string[][]): string {
  const set = cells.map((lines) => lines.map((line) => `{${texText(line)}}`).join('\\newline ') || '--')
  return `    ${set.map((cell) => `\\raggedright ${cell}`).join(' & ')} \\tabularnewline`
}

function texTable({ title, note, columns, rows }: Table, remark: string): string {
  const share = columns.length < GROUPS_IN_A_TABLE ? 0.3 : 0.24
  const width = (share: number): string => `p{\\dimexpr ${share.toFixed(2)}\\linewidth-2\\tabcolsep\\relax}`
  return [
    '\\begin{table}[htbp]',
    `  \\caption{${texText(`${title}. ${note} ${remark}`.trim())}}`,
    '  \\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}\\smallskip',
    `  \\begin{tabular}{${width(Math.min(0.45, 1 - share * columns.length))}*{${columns.length}}{${width(share)}}}`,
    '    \\toprule',
    texRow([[''], ...columns.map(({ name, seeds }) => [shortened(name), `(${seeds})`])]),
    '    \\midrule',
    ...rows.map(({ name, cells }) => texRow([[name], ...cells])),
    '    \\bottomrule',
    '  \\end{tabular}',
    '\\end{table}',
  ].join('\n')
}

export function tableTex(comparison: Comparison): string {
  const { caveats, leftOut } = comparison
  const remark = briefCaveats(comparison)
  const tables = comparisonTables(comparison)
    .filter(({ id }) => id !== 'setup')
    .flatMap((table) => inParts(table, GROUPS_IN_A_TABLE))
    .map((table, i) => (i > 0 && i % TABLES_BEFORE_FLUSH === 0 ? '\\clearpage\n' : '') + texTable(table, remark))
  const omitted = leftOut.length > 0 ? [`${counted(leftOut.length, 'input')} left out: see report.html.`] : []
  const comments = [...caveats, ...omitted].map((text) => `% ${printableLine(text)}`)
  return `${[[HEAD, ...comments].join('\n'), ...tables].join('\n\n')}\n`
}
