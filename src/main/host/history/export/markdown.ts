import { builtInAdapters } from '#adapters/registry.ts'
import type { SessionRecord } from '#core/session/session.ts'
import type { Item, TurnItem } from '#core/transcript/item.ts'
import type { Nested } from '../../store/item-table.ts'
import { codeSpan, fenced, image, message, quoted, words } from './inert.ts'
import { stepOpening, stepResult } from './step-markdown.ts'

const timeOf = (ts: number) => `${new Date(ts).toISOString().slice(0, 16).replace('T', ' ')} UTC`

const nameOf = (agent: string) => words(builtInAdapters.find(({ id }) => id === agent)?.name ?? agent)

function turnBlocks({ outcome, text }: TurnItem): string[] {
  return outcome === 'completed'
    ? []
    : [`*The turn ${outcome === 'failed' ? 'failed' : 'was interrupted'}.*`, ...(text ? [message(text)] : [])]
}

function blocksOf(item: Item): string[] {
  switch (item.kind) {
    case 'user':
      return [
        message(item.text),
        ...(item.attachments ?? []).map(({ url }) => image(url)),
        ...(item.skills ?? []).flatMap(({ name, content }) => [`**Skill** ${codeSpan(name)}`, fenced(content)]),
      ]
    case 'assistant':
      return [message(item.text)]
    case 'thinking':
      return ['**Thought**', message(item.text)]
    case 'stdout':
    case 'stderr':
      return [fenced(item.text)]
    case 'diff':
      return [fenced(item.text, 'diff')]
    case 'notice':
      return [`**${{ info: 'Note', warning: 'Warning', error: 'Error' }[item.level]}** ${words(item.text)}`]
    case 'step':
      return stepOpening(item)
    case 'turn':
      return turnBlocks(item)
  }
}

/** A session as one document, a block at a time. */
export function* markdownOf(session: SessionRecord, items: Iterable<Nested>): Generator<string> {
  let agent = nameOf(session.takeover?.firstAgent ?? session.agent)
  /** The latest item at each depth. A step's result waits for what happened inside it. */
  const open: Item[] = []
  let speaker: 'user' | 'agent' | undefined
  let lastDepth = 0

  function* write(blocks: string[], depth: number): Generator<string> {
    for (const block of blocks.filter((each) => each !== '' && each !== '>')) {
      yield `${quoted('', Math.min(depth, lastDepth))}\n${quoted(block, depth)}\n`
      lastDepth = depth
    }
  }

  function* closeSteps(depth: number): Generator<string> {
    while (open.length > depth) {
      const item = open.pop()
      if (item?.kind === 'step') yield* write(stepResult(item), open.length)
    }
  }

  yield `# ${words(session.title) || 'Untitled session'}\n\n`
  yield `- Agent: ${agent}\n- Folder: ${codeSpan(session.folder)}\n- Started: ${timeOf(session.createdAt)}\n`
  for (const { item, depth } of items) {
    yield* closeSteps(depth)
    if (depth === 0 && item.kind !== 'notice' && item.kind !== 'turn') {
      if (item.kind === 'user') yield* write([`## You, ${timeOf(item.ts)}`], 0)
      else if (speaker !== 'agent') yield* write([`## ${agent}`], 0)
      speaker = item.kind === 'user' ? 'user' : 'agent'
    }
    if (item.kind === 'notice' && item.nextAgent !== undefined) agent = nameOf(item.nextAgent)
    yield* write(blocksOf(item), depth)
    open.push(item)
  }
  yield* closeSteps(0)
}
