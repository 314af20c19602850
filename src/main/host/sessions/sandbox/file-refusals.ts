// Turns what a confined process tried with files into refusals, each with the rule that would let it pass.
import { existsSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import type { Refusal } from '#core/sandbox/refusal.ts'
import { realPathOf } from '../../../system/files/checkout.ts'
import { isWithin } from '../../../system/files/folder.ts'
import { accessTo } from '../../processes/sandbox/plan.ts'
import type { WriteAttempt } from '../../processes/sandbox/protocol.ts'
import type { Layout } from './layout.ts'

const NOT_FOUND = /No such file|ENOENT|does not exist|not found|Permission denied|EACCES|not permitted/gi
/** A message names its path this near to its reason. */
const MESSAGE_CHARS = 300
const MAX_MESSAGES = 20
const PATH = /(?<![\w.-])~?\/[^\s"'`‘’\\:;,()]+/g

export interface Surroundings {
  layout: Layout
  workspace: string
  home: string
}

/** The file itself if it exists, and else the folder that it would be made in. Never a whole home, nor more. */
function placeToOpen({ path, makesFolder }: WriteAttempt, home: string): string | undefined {
  let place = path
  while (!existsSync(place) && !existsSync(dirname(place))) place = dirname(place)
  const isNewFile = place === path && !makesFolder && !existsSync(path)
  if (isNewFile) place = dirname(path)
  return isWithin(place, home) || dirname(place) === '/' ? undefined : realPathOf(place)
}

export function refusalOfWrite(attempt: WriteAttempt, { layout, workspace, home }: Surroundings): Refusal | undefined {
  const { path, makesFolder } = attempt
  // `mkdir -p` tries every folder on its way.
  if (makesFolder && existsSync(path)) return undefined
  const refusal: Refusal = { kind: 'write', target: path }
  const guards = layout.files.guarded.filter((root) => isWithin(root, path))
  const [guard] = guards
  if (guard !== undefined) {
    if (!guards.every((each) => layout.negotiable.includes(each))) return refusal
    // From the top of the workspace, so that it holds in each of the project's worktrees.
    return { ...refusal, grant: { kind: 'path', access: 'write', path: relative(workspace, guard) } }
  }
  const isInGitFolder = path.includes('/.git/')
  const place = accessTo(layout.files, path) === 'hidden' || isInGitFolder ? undefined : placeToOpen(attempt, home)
  return place === undefined ? refusal : { ...refusal, grant: { kind: 'path', access: 'write', path: place } }
}

function refusalOfRead(path: string, { layout }: Surroundings): Refusal | undefined {
  const access = accessTo({ ...layout.files, guarded: [] }, path)
  if ((access !== 'hidden' && access !== 'throwaway') || !existsSync(path)) return undefined
  // Such a folder is there inside too, only empty.
  if (layout.files.throwaway.includes(resolve(path))) return undefined
  const refusal: Refusal = { kind: 'read', target: path }
  if (layout.closed.some((root) => isWithin(root, path))) return refusal
  return { ...refusal, grant: { kind: 'path', access: 'read', path } }
}

/** The system reports no refused read. So this looks for a program that says it cannot find a file which is there. */
export function refusalsInOutput(text: string, surroundings: Surroundings): Refusal[] {
  const refusals: Refusal[] = []
  let messages = 0
  for (const { index } of text.matchAll(NOT_FOUND)) {
    if (++messages > MAX_MESSAGES) break
    const message = text.slice(Math.max(0, index - MESSAGE_CHARS), index + MESSAGE_CHARS)
    for (const named of message.match(PATH) ?? []) {
      const refusal = refusalOfRead(
        named.replace(/^~/, () => surroundings.home),
        surroundings,
      )
      if (refusal) refusals.push(refusal)
    }
  }
  return refusals
}
