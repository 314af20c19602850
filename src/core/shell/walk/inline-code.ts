import { quote, UNKNOWN } from './scope.ts'

/** The closing quotes are optional so that an unclosed string is scanned once. */
const STRING_OR_COMMENT =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?|(?<=^|\s)(?:#|\/\/) .*/g
const STRING = String.raw`[rbf]?§\d+§`
const HOME = String.raw`(?:[\w.]{0,30}(?:home(?:dir)?\b(?:\(\))?|env\.HOME)|require\(§\d+§\)\.homedir\(\)|\$ENV\{HOME\})`
const LOOKUP = String.raw`[\w.]{0,30}(?:expanduser|expand_path|Path|getenv|environ|environ\.get|ENV)[([]${STRING}[)\]]`
/** A path that is the whole argument, so not the start of `home + '/cache'`. */
const PATH = String.raw`(?:str\()?(${LOOKUP}|${HOME}|${STRING})(?=\s*(?:[,);\n]|$))`

const DELETE = new RegExp(
  String.raw`\b(?:rmtree|remove_tree|rm_rf|rm_r|remove_dir|rm|rmSync|rmdirSync|removeSync|rimraf(?:\.sync)?)[( ]\s*${PATH}`,
  'g',
)
const CHMOD = new RegExp(String.raw`\bchmod(?:Sync)?\(\s*${PATH}\s*,\s*0o?([0-7]{3,4})`, 'g')
const OPEN = new RegExp(String.raw`\bopen\(\s*(${STRING})\s*,\s*(${STRING})`, 'g')
const RUN = new RegExp(
  String.raw`\b(?:system|[pP]open|run|call|check_call|check_output|exec|execSync|execFileSync|spawn|spawnSync|shell_exec|passthru|execute)[( ]\s*\[?((?:${STRING}[\s,[]*)+)(\+?)`,
  'g',
)

/** Code with each string replaced by `§n§` and without comments, so that what it only mentions cannot match. */
export function maskStrings(code: string): { masked: string; strings: string[] } {
  const strings: string[] = []
  const masked = code.replace(STRING_OR_COMMENT, (literal) => {
    if (/^[#/]/.test(literal)) return ''
    strings.push(literal.replace(/^("""|'''|["'`])|("""|'''|["'`])$/g, '').replace(/\\(["'])/g, '$1'))
    return `§${strings.length - 1}§`
  })
  return { masked, strings }
}

/** Shell lines that do what the plain calls in some Python, JavaScript, Perl, Ruby or PHP do. */
export function commandsInCode(code: string): string[] {
  const { masked, strings } = maskStrings(code)
  const stringsIn = (text = '') => [...text.matchAll(/§(\d+)§/g)].map((match) => strings[Number(match[1])] ?? '')
  const path = (text = '') => {
    const [value] = stringsIn(text)
    if (value === undefined || text.startsWith('require')) return '~'
    if (/env/i.test(text)) return value === 'HOME' ? '~' : UNKNOWN
    return /expand/.test(text) && /^~[\w/.]*$/.test(value) ? value : quote(value)
  }
  const commandLine = (words: string[]) => (words.length > 1 ? words.map(quote).join(' ') : words.join(''))
  return [
    ...[...masked.matchAll(DELETE)].map((match) => `rm -r ${path(match[1])}`),
    ...[...masked.matchAll(CHMOD)].map((match) => `chmod ${match[2]} ${path(match[1])}`),
    ...[...masked.matchAll(OPEN)].flatMap((match) =>
      /[wa+]/.test(stringsIn(match[2]).join()) ? [`: > ${path(match[1])}`] : [],
    ),
    ...[...masked.matchAll(RUN)].map((match) => commandLine(stringsIn(match[1])) + (match[2] ? UNKNOWN : '')),
  ]
}
