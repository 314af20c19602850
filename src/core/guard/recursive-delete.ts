import { hasFlag, names, readOptions } from '../shell/options.ts'
import { baseName, type ShellFolders } from '../shell/paths.ts'
import { type Step, UNKNOWN } from '../shell/walk/scope.ts'
import { isEverything, protectedPlace } from './places.ts'

const ALWAYS_RECURSIVE = names('rimraf del-cli trash trash-put')
const WINDOWS_DELETERS = names('rd rmdir del erase remove-item ri')
const RSYNC_VALUED = '-e -f --rsh --exclude --include --filter --exclude-from --include-from'

export function recursiveDelete(step: Step, folders: ShellFolders): string | undefined {
  const target = protectedTarget(step, folders)
  return target && `This command would delete ${target} or what is in it.`
}

/** The name of the protected folder that a step empties, if any. */
export function protectedTarget(step: Step, folders: ShellFolders): string | undefined {
  if (step.kind !== 'command') return undefined
  for (const operand of deleted(step.program, step.args)) {
    const target = protectedPlace(operand, step.cwd, folders)
    if (target) return target.name
  }
  return undefined
}

/** The operands that a command empties. */
export function deleted(program: string, args: string[]): string[] {
  const options = readOptions(args, program === 'rsync' ? RSYNC_VALUED : '')
  const { operands, flags } = options
  if (hasFlag(options, '--help --version --dry-run')) return []
  if (ALWAYS_RECURSIVE.has(program)) return operands
  if (WINDOWS_DELETERS.has(program)) {
    const isRecursive = args.some((arg) => /^(\/\/?s|-r\w*)$/i.test(arg))
    return isRecursive ? args.filter((arg) => !/^(\/\/?[sqfa]$|-)/i.test(arg)) : []
  }
  // GNU programs take any start of a long flag.
  const isRecursive = flags.some(
    ({ name }) => name === '-R' || name === '-r' || (name.length > 2 && '--recursive'.startsWith(name)),
  )
  switch (program) {
    case 'rm':
    case 'grm':
    case 'srm':
    case 'shred':
    case 'unlink':
      return isRecursive ? operands : operands.filter((operand) => isEverything(baseName(operand)))
    case UNKNOWN:
      return args.some((arg) => /^-(rf|fr)$/i.test(arg)) ? operands : []
    case 'rsync':
      return flags.some(({ name }) => name.startsWith('--del')) && !hasFlag(options, '-n')
        ? operands.slice(1).slice(-1)
        : []
    case 'mv':
      return operands.at(-1) === '/dev/null' ? operands.slice(0, -1) : []
    case 'tar':
      return hasFlag(options, '--remove-files') ? operands : []
    default:
      return []
  }
}
