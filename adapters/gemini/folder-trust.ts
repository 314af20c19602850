import { parse } from 'jsonc-parser'
import { z } from 'zod'
import { isWithin, resolvePath } from '#core/shell/paths.ts'
import type { Machine, RunOptions } from '../definition.ts'
import { geminiFolder } from './settings.ts'

const trustLevels = z.record(z.string(), z.unknown()).catch({})

/**
 * In a folder that it does not trust, Gemini drops GEMINI.md and the project's settings without a word, and it knows
 * nothing of a new worktree. Signalbox starts an agent only where the user trusts the repository, or where that has
 * nothing to trust. So Gemini is told to trust it too, unless the user has told Gemini otherwise.
 */
export async function isFolderTrusted(options: RunOptions, machine: Machine): Promise<boolean> {
  const { env } = options
  if (env.GEMINI_RESTRICTED_MODE === 'true' || env.GEMINI_CLI_TRUST_WORKSPACE === 'false') return false
  if (env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || `${geminiFolder(env)}/trustedFolders.json`
  return isTrustedBy(file, options, machine)
}

/** Whether a `trustedFolders.json`, which Qwen Code has too, leaves the folder trusted. */
export async function isTrustedBy(file: string, { origin, folder }: RunOptions, machine: Machine): Promise<boolean> {
  const levels = Object.entries(trustLevels.parse(parse((await machine.readText(file)) ?? '{}')))
  // The longest path that holds the folder decides.
  for (const [path, level] of levels.toSorted(([one], [other]) => other.length - one.length)) {
    const covered = resolvePath(await machine.realPath(path), level === 'TRUST_PARENT' ? '..' : '.')
    if (isWithin(covered, resolvePath(origin ?? folder, '.'))) return level !== 'DO_NOT_TRUST'
  }
  return true
}
