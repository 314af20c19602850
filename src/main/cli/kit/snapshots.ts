import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createTwoFilesPatch } from 'diff'
import { parse, stringify } from 'yaml'
import type { CardPlayer, OpenCardPlayer } from '#core/addons/card-player.ts'
import type { AddonContents } from '#core/addons/resolve.ts'
import { readRecording } from '#core/recording.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { createParserSandbox } from '../../host/store/parsers/sandbox.ts'
import type { Bundle } from '../../system/bundle.ts'
import { decodeText } from '../../system/files/text-file.ts'
import type { Check } from './check.ts'
import { kitFile } from './files.ts'
import { type Player, play } from './play.ts'

const FOLDER = 'test'
const RECORDING = /\.(jsonl|txt|log)$/i
const SNAPSHOT = '.snap.yaml'

const asYaml = (value: unknown) => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false })

async function readText(path: string): Promise<Result<string>> {
  return readFile(path).then(decodeText, (error) => fail(messageOf(error)))
}

/** The compiled script goes to a file, because an error is traced to its source by the script's address. */
async function openCards(bundle: Bundle, script: string, scratch: string): Promise<CardPlayer> {
  const path = join(scratch, 'cards.mjs')
  await writeFile(path, script)
  const player: { openCardPlayer: OpenCardPlayer } = await import(pathToFileURL(kitFile(bundle, 'card-player.js')).href)
  return player.openCardPlayer(pathToFileURL(path).href)
}

async function compare(player: Player, name: string, update: boolean): Promise<Result<Check['outcome']>> {
  const { folder } = player.addon
  const text = await readText(join(folder, name))
  if (!text.ok) return fail(`${name}: ${text.error}`)
  const runs = readRecording(text.value)
  if (!runs.ok) return fail(`${name}:${runs.error}`)
  const played = play(runs.value, player)
  if (!played.ok) return played

  const snapshot = name + SNAPSHOT
  const now = asYaml(played.value)
  const stored = await readText(join(folder, snapshot))
  // Read and written again, so that a formatter or another system's line ends change nothing.
  const before = stored.ok ? asYaml(parse(stored.value, { logLevel: 'silent' })) : undefined
  if (before === now) return ok('passed')
  if (update) return writeFile(join(folder, snapshot), now).then(() => ok('updated'))
  if (before === undefined) return fail(`There is no ${snapshot} yet. --update writes it.`)
  const difference = createTwoFilesPatch(snapshot, 'now', before, now).replace(/^=+\n/, '')
  return fail(`${difference}If that is what you meant, --update stores it.`)
}

/** Plays each recording in the addon's `test` folder, and compares what is shown with its snapshot. */
export async function* checkSnapshots(
  bundle: Bundle,
  addon: AddonContents,
  { update, scratch }: { update: boolean; scratch: string },
): AsyncGenerator<Check> {
  const names = (await readdir(join(addon.folder, FOLDER)).catch(() => [])).filter((name) => RECORDING.test(name))
  if (names.length === 0) {
    const detail = `There are none. \`signalbox export ID --format recording -o ${FOLDER}/NAME.jsonl\` saves one.`
    return yield { name: 'recordings', outcome: 'skipped', detail }
  }
  const player: Player = { addon, sandbox: createParserSandbox(bundle.script('parser-worker')) }
  try {
    player.cards = addon.code && (await openCards(bundle, addon.code.script, scratch))
    for (const name of names.sort().map((each) => `${FOLDER}/${each}`)) {
      const compared = await compare(player, name, update).catch((error) => fail(messageOf(error)))
      yield compared.ok ? { name, outcome: compared.value } : { name, outcome: 'failed', detail: compared.error }
    }
  } catch (error) {
    yield { name: 'its cards load', outcome: 'failed', detail: messageOf(error) }
  } finally {
    player.cards?.close()
    player.sandbox.close()
  }
}
