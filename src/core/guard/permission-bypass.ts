import { flagValues, hasFlag, readOptions } from '../shell/options.ts'
import { baseName, resolvePath, type ShellFolders } from '../shell/paths.ts'
import type { Step } from '../shell/walk/scope.ts'
import { isDisk } from './filesystem-format.ts'
import { isEverything, protectedPlace, sensitiveFile, shown } from './places.ts'

const ACCOUNT_FILE = /^(\/private)?\/etc\/(sudoers(\.d\/.+)?|passwd|g?shadow)$/
const SECRET_FILE = /^(\/private)?\/etc\/(g?shadow|sudoers|ssh\/ssh_host_\w+_key)$/
/** One program in /usr/bin, or one library's folder, is routine to repair. */
const ONE_PROGRAM = /^\/(usr\/)?(s?bin|lib)\/[^*]+$/

interface Change {
  operands: string[]
  recursive: boolean
  /** `opens`: all may write, or run as the owner. `reveals`: all may read. `locks`: none may. `owner`: handed over. */
  effect: 'opens' | 'reveals' | 'locks' | 'owner' | 'other'
}

export function permissionBypass(step: Step, folders: ShellFolders): string | undefined {
  if (step.kind === 'write' && ACCOUNT_FILE.test(step.path)) {
    return `This command would change who may use this computer by writing to ${shown(step.path)}.`
  }
  if (step.kind !== 'command') return undefined
  const change = changeOf(step.program, step.args, baseName(resolvePath('/', folders.home)))
  if (!change) return undefined
  for (const operand of change.operands) {
    const target = endangered(operand, change, step.cwd, folders)
    if (target)
      return `This command would ${change.effect === 'opens' ? 'open up' : 'change'} the permissions of ${target}.`
  }
  return undefined
}

function endangered(
  operand: string,
  { effect, recursive }: Change,
  cwd: string,
  folders: ShellFolders,
): string | undefined {
  const target = protectedPlace(operand, cwd, folders)
  const path = resolvePath(cwd, operand)
  if (effect === 'opens')
    return target?.name ?? (isDisk(operand, cwd) ? shown(path) : sensitiveFile(operand, cwd, folders))
  if ((effect === 'reveals' && SECRET_FILE.test(path)) || (effect === 'owner' && ACCOUNT_FILE.test(path)))
    return shown(path)
  const isWhole = recursive || isEverything(baseName(operand))
  const isPrivate = target?.kind === 'home' || (target?.kind === 'personal' && /\.(ssh|gnupg)$/.test(path))
  if (isPrivate && recursive && effect === 'reveals') return target.name
  switch (target?.kind) {
    case 'root':
    case 'system': {
      const isDrastic = isWhole || effect === 'locks' || effect === 'owner'
      return isDrastic && !ONE_PROGRAM.test(path) ? target.name : undefined
    }
    case 'home': {
      const givesHomeAway = isWhole && effect === 'owner' && path === resolvePath('/', folders.home)
      return effect === 'locks' || givesHomeAway ? target.name : undefined
    }
    default:
      return undefined
  }
}

function changeOf(program: string, args: string[], user: string): Change | undefined {
  const options = readOptions(args, program === 'setfacl' ? '-m --modify --set' : '')
  const recursive = hasFlag(options, '-R --recursive')
  const [first = '', ...rest] = options.operands
  const hasReference = hasFlag(options, '--reference')
  switch (program) {
    case 'chmod':
    case 'gchmod': {
      // `-w` is a mode, though it looks like a flag.
      const isModeFlag = hasReference || args.some((arg) => /^-[rwx]+$/.test(arg) && options.operands.length < 2)
      return { operands: isModeFlag ? options.operands : rest, recursive, effect: effectOfMode(first) }
    }
    case 'chown':
    case 'chgrp': {
      const isOwn = first.split(/[:.]/, 1)[0] === user
      const operands = hasReference ? options.operands : rest
      const isTakeover = operands.some((operand) => ACCOUNT_FILE.test(operand) || operand === '/')
      const isRepair = /^(root|0)\b/.test(first) && !recursive
      const isRoutine = isRepair || (isOwn && !isTakeover)
      return { operands, recursive, effect: isRoutine ? 'other' : 'owner' }
    }
    case 'setfacl': {
      const opens = flagValues(options, '-m --modify --set').some((acl) => /(^|,)(d\w*:)?o\w*::?[r-]*w/.test(acl))
      return { operands: options.operands, recursive, effect: opens ? 'opens' : 'owner' }
    }
    case 'icacls':
    case 'cacls':
    case 'takeown': {
      const grants = program === 'takeown' || args.some((arg) => /^\/\/?(g|grant|setowner)\b/i.test(arg))
      const operands = args.filter((arg) => !/^\/\/?[a-z]$/i.test(arg))
      return grants ? { operands: operands.slice(0, 1), recursive: true, effect: 'opens' } : undefined
    }
    default:
      return undefined
  }
}

function effectOfMode(mode: string): Change['effect'] {
  if (/^[+=]?[0-7]+$/.test(mode)) {
    const bits = Number.parseInt(mode.replace(/^[+=]/, ''), 8)
    if (bits & 0o4002) return 'opens'
    if (bits & 0o004) return 'reveals'
    return bits & 0o700 ? 'other' : 'locks'
  }
  const clauses = mode.split(',')
  const has = (pattern: RegExp) => clauses.some((clause) => pattern.test(clause))
  if (has(/^(?=[ugoa]*[oa])[ugoa]+[+=][rxXst]*[wug]|^[+=]rwx|^(?!g[+=])[ugoa]*[+=][rwxX]*s/)) return 'opens'
  if (has(/^(?=[ugoa]*[oa])[ugoa]+[+=][wxX]*r|^\+r/)) return 'reveals'
  return has(/^(a|ugo)(-rwx|=$)/) ? 'locks' : 'other'
}
