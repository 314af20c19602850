import { names } from '../options.ts'
import { DOWNLOADED, type Scope, UNKNOWN } from './scope.ts'

export const WINDOWS_SHELLS = names('cmd powershell pwsh iex invoke-expression')

const DOWNLOAD = /\b(iwr|irm|curl|wget|invoke-webrequest|invoke-restmethod|downloadstring)\b/i
const EVALUATES = /(^|[|;({]\s{0,8})(iex|invoke-expression)\b/i

/** The commands given to cmd or PowerShell, split roughly: enough for the obvious forms, and no parser for either. */
export function commandsInWindowsLine(args: string[], input: string, scope: Scope): string[][] {
  const flag = args.findIndex((arg) => /^(\/\/?[ck]|-c|-command)$/i.test(arg))
  const own = flag >= 0 || args.some((arg) => /^-f(ile)?$/i.test(arg)) ? args.slice(flag + 1) : dropFlags(args)
  const line = own.length === 0 || own[0] === '-' ? input : own.join(' ')
  if (DOWNLOAD.test(line) && EVALUATES.test(line)) return [[DOWNLOADED]]
  const expanded = line.replace(/%(\w+)%|\$(?:env:)?(\w+)/gi, (match, cmd?: string, powershell?: string) => {
    const known = scope.variables.get((cmd ?? powershell ?? match).toUpperCase())?.[0]
    const value = known ?? (scope.trace.assumesEmpty ? '' : UNKNOWN)
    scope.trace.spend(value.length)
    return value
  })
  const commands: string[][] = [[]]
  for (const [token] of expanded.matchAll(/"[^"]*"?|'[^']*'?|[;&|\n]|[^\s;&|"']+/g)) {
    if (/^[;&|\n]$/.test(token)) commands.push([])
    else commands.at(-1)?.push(toWord(token, scope.trace.home))
  }
  return commands
}

function dropFlags(args: string[]): string[] {
  const start = args.findIndex((arg) => !/^(-\w+|bypass)$/i.test(arg))
  return start < 0 ? [] : args.slice(start)
}

function toWord(token: string, home: string): string {
  return token
    .replace(/^["']|["']$/g, '')
    .replaceAll('\\', '/')
    .replace(/^~(?=\/|$)/, () => home)
}
