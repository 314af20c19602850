import { readOptions } from '../options.ts'
import { resolvePath } from '../paths.ts'
import { fieldsOf, type Scope, subshell, UNKNOWN } from './scope.ts'

/** Applies a builtin that changes the shell itself. Returns what it prints, or undefined for any other program. */
export function runBuiltin(program: string, args: string[], scope: Scope, input: string): string | undefined {
  const { variables, trace } = scope
  const { operands } = readOptions(args, program === 'read' ? '-d -n -N -p -t -u' : '')
  switch (program) {
    case 'cd':
    case 'pushd':
    case 'popd': {
      const [target = variables.get('HOME')?.[0] ?? trace.home] = operands
      const folder = program === 'popd' || target === '-' ? (variables.get('OLDPWD')?.[0] ?? UNKNOWN) : target
      if (folder === '') trace.steps.push({ kind: 'empty_cd', cwd: scope.cwd })
      variables.set('OLDPWD', [scope.cwd])
      scope.cwd = enter(scope.cwd, folder)
      return ''
    }
    case 'eval':
      return trace.runText(args.slice(args[0] === '--' ? 1 : 0).join(' '), scope, input)
    case 'trap':
      return trace.runText(operands[0] ?? '', subshell(scope), input)
    case 'alias':
      for (const operand of operands) {
        const [name, value] = splitAssignment(operand)
        scope.aliases.set(name, value)
      }
      return ''
    case 'read': {
      const [line = ''] = input.split(/[\n\0]/, 1)
      const fields = operands.length > 1 ? fieldsOf(line) : [line]
      for (const [at, name] of operands.entries()) variables.set(name, [fields[at] || UNKNOWN])
      return ''
    }
    case 'set':
      if (args[0] === '--' || /^[^-+]/.test(args[0] ?? '')) variables.set('@', operands)
      return ''
    case 'shift':
      variables.set('@', variables.get('@')?.slice(Number(args[0] ?? 1)) ?? [UNKNOWN])
      return ''
    case 'unset':
      for (const name of operands) variables.set(name, [''])
      return ''
    case ':':
    case 'true':
    case 'false':
    case 'export':
    case 'local':
    case '[':
    case 'test':
      return ''
    default:
      return undefined
  }
}

/** The folder after `cd`. An unknown one is taken for an ordinary folder, deep enough that `..` stays ordinary. */
export function enter(cwd: string, folder: string): string {
  return folder.startsWith(UNKNOWN) ? resolvePath(`/tmp/${UNKNOWN}/${UNKNOWN}`, folder) : resolvePath(cwd, folder)
}

export function splitAssignment(word: string): [name: string, value: string] {
  const [name = ''] = word.split('=', 1)
  return [name, word.slice(name.length + 1)]
}
