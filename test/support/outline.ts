import { textOf } from '#core/transcript/content.ts'

function describeItem(item) {
  if (item.kind === 'turn') return `turn ${item.outcome}`
  if (item.kind !== 'step') return `${item.kind}: ${item.text}${item.attachments?.length ? ' [image]' : ''}`
  const output = textOf(item.observation?.content ?? []).trim()
  return `${item.action?.kind} ${item.state}${output && `: ${output}`}`
}

/** A line for each item, indented under the step that it happened inside. */
export const outlineOf = (items, parent?) =>
  items
    .filter((item) => item.parent === parent)
    .flatMap((item) => [describeItem(item), ...outlineOf(items, item.id).map((line) => `  ${line}`)])
