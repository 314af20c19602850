import type { AddonContents } from '#core/addons/resolve.ts'
import { parsersOf } from '../../host/agents/addons/read.ts'
import { createParserSandbox } from '../../host/store/parsers/sandbox.ts'
import type { Bundle } from '../../system/bundle.ts'

/** Loads an addon's parsers in their sandbox, and gives the errors that `known` does not have yet. */
export function findLoadErrors(bundle: Bundle, addon: AddonContents, known: string[]): string[] {
  const sandbox = createParserSandbox(bundle.script('parser-worker'))
  const errors = parsersOf(addon)
    .filter(({ file }) => !known.some((error) => error.startsWith(`${file}:`)))
    .flatMap((parser) => sandbox.open(parser).parse([], false).ended ?? [])
  sandbox.close()
  return [...new Set(errors)]
}
