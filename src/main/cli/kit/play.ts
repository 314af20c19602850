import { formatOf } from '#adapters/registry.ts'
import type { CardPlayer } from '#core/addons/card-player.ts'
import type { AddonContents } from '#core/addons/resolve.ts'
import { builtInBuilder, sandboxedBuilder } from '#core/parsers/run-builder.ts'
import type { RecordedRun } from '#core/recording.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { compareItemIds, type Item, type ItemId } from '#core/transcript/item.ts'
import { parsersOf } from '../../host/agents/addons/read.ts'
import type { ParserSandbox } from '../../host/store/parsers/sandbox.ts'

export interface Player {
  addon: AddonContents
  sandbox: ParserSandbox
  cards?: CardPlayer
}

function itemsOf({ agent, format: id, lines }: RecordedRun, { addon, sandbox }: Player): Result<Item[]> {
  const format = formatOf(id)
  const own = addon.contributions.find(({ type }) => type === agent)
  const parser = agent === undefined || addon.packaged ? parsersOf(addon)[0] : own?.parser
  if (!parser && !own && !addon.renderer) return fail(`This addon has no card, and no parser for ${agent ?? 'it'}.`)
  const mistakes: string[] = []
  const builder =
    parser && !format.imported
      ? sandboxedBuilder(format, { ...parser, addon: addon.id }, sandbox.open(parser), ({ text }) =>
          mistakes.push(text),
        )
      : builtInBuilder(format)
  builder.add(lines.map((line, position) => ({ ...line, position })))
  builder.close()
  if (mistakes.length > 0) return fail(mistakes.join('\n'))
  const byId = new Map([...builder.take().changed, ...builder.growing()].map((item) => [item.id, item]))
  return ok([...byId.values()].sort((a, b) => compareItemIds(a.id, b.id)))
}

/** Items as a snapshot has them: nested, with each step's card, and without what differs from one recording to the next. */
function describe(byParent: Map<ItemId | undefined, Item[]>, within: ItemId | undefined, cards?: CardPlayer): object[] {
  return (byParent.get(within) ?? []).map((item) => {
    const { id, ts, parent, checkpoint, durationMs, children, kind, ...shown } = Object(item)
    const card = item.kind === 'step' ? cards?.draw(item) : undefined
    const inside = describe(byParent, item.id, cards)
    return {
      kind,
      ...shown,
      ...(card && { card: { id: card.id, html: card.html.replaceAll('><', '>\n<') } }),
      ...(inside.length > 0 && { inside }),
    }
  })
}

/** What the window would show of a recording. A mistake of the parser, or a card that throws, is a failure. */
export function play(runs: RecordedRun[], player: Player): Result<object[]> {
  const shown: object[][] = []
  for (const run of runs) {
    const items = itemsOf(run, player)
    if (!items.ok) return items
    try {
      const byParent = Map.groupBy(items.value, ({ parent }) => parent)
      shown.push(describe(byParent, undefined, player.cards))
    } catch (error) {
      return fail(messageOf(error))
    }
  }
  return ok(shown.flat())
}
