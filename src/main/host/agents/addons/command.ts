import { stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import { ADDON_DIR } from '#core/addons/resolve.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { placeInside } from '../../../system/files/folder.ts'

const SCRIPT = /^[^\s=:-][^\s=:]*\.(?:[cm]?[jt]s|py|rb|pl|php|sh|ps1|jar)$/i
/** Where a path ends inside a longer word, such as a line for `sh -c`. */
const PATH_END = /[\s"';:&|]/

/** An agent runs in the session's folder, where a relative program or script would be the project's. */
function needsAnchor(word: string, index: number): boolean {
  if (isAbsolute(word) || word.startsWith('~') || word.includes(ADDON_DIR)) return false
  return index === 0 ? /[\\/]/.test(word) : SCRIPT.test(word)
}

/** Ties a command's relative program and scripts to the addon's folder, and checks that none of its paths leaves it. */
export async function anchorCommand(folder: string, command: string[]): Promise<Result<string[]>> {
  const anchored: string[] = []
  for (const [index, typed] of command.entries()) {
    const whole = needsAnchor(typed, index) ? `${ADDON_DIR}/${typed}` : typed
    const [before, ...tails] = whole.split(ADDON_DIR)
    const isPath = before === '' && tails.length === 1
    const paths = isPath
      ? tails.map((tail) => tail.replaceAll('\\', '/'))
      : tails.map((tail) => tail.split(PATH_END)[0])
    for (const path of paths) {
      if ((await placeInside(folder, folder + path)) === undefined) return fail(`${typed} leads outside the addon`)
    }
    const isRun = isPath && (index === 0 || SCRIPT.test(whole))
    if (isRun && !(await stat(folder + paths[0]).catch(() => undefined))) return fail(`${typed} is not in the addon`)
    anchored.push(isPath ? ADDON_DIR + paths[0] : whole)
  }
  return ok(anchored)
}
