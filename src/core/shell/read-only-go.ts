import type { Reader } from './read-only-programs.ts'

/** Go's flags have one dash and cannot be joined. Those that write, build or start a server are left out. */
const FLAGS: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    doc: /^-(all|c|cmd|short|src|u)$/,
    env: /^-(json|changed)$/,
    list: /^-(deps|e|f|find|json|m|tags|test|u|versions|mod=(readonly|vendor))(=|$)/,
    version: /^-[mv]$/,
  }),
)

/** `go doc`, `go env`, `go list` and `go version`. */
export const readGo: Reader = ([subcommand = '', ...args]) => {
  const allowed = FLAGS.get(subcommand)
  if (!allowed || args.some((arg) => arg.startsWith('-') && !allowed.test(arg))) return undefined
  // Any other word is an import path, a symbol or a template.
  const paths = args.filter((arg) => /^(\.|\/|[a-z]:)/i.test(arg))
  return ['.', ...paths.map((path) => path.replace(/\/\.\.\.$/, '/'))]
}

/** Whether one of those asks a module proxy about versions. */
export function goAsksProxy([subcommand, ...args]: string[]): boolean {
  return args.some((arg) => arg.includes('@') || (subcommand === 'list' && /^-(u|versions)(=|$)/.test(arg)))
}
