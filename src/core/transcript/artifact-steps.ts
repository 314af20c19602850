import type { ArtifactRecord } from '../session/artifacts.ts'
import type { ItemId } from './item.ts'
import type { Ledger } from './ledger.ts'
import type { Steps } from './steps.ts'
import type { Texts } from './texts.ts'

/** Makes each action of an artifact a step inside the message that holds the artifact. */
export function createArtifactSteps(ledger: Ledger, texts: Texts, steps: Steps) {
  /** The message of each artifact that has not settled. */
  const messages = new Map<string, ItemId>()

  function addAction({ artifact, id, stage, action, observation }: ArtifactRecord & { type: 'action' }, ts: number) {
    const newSlot = () => ({ id: ledger.asideId(), ts, parent: messages.get(artifact) })
    if (action)
      steps.call({ kind: 'tool_call', ts: '', toolUseId: id, name: 'boltAction', input: null, action }, newSlot)
    const step = steps.find(id)
    if (!step) return
    step.artifact = { key: artifact, stage }
    ledger.put(step)
    const interrupted = stage === 'stopped' || stage === 'skipped'
    if (!observation && !interrupted) return
    const result = { toolUseId: id, content: '', isError: false, observation, interrupted }
    steps.result({ kind: 'tool_result', ts: '', ...result }, newSlot, ts)
  }

  return {
    unsettled: () => messages.size > 0,

    add(record: ArtifactRecord, ts: number): void {
      switch (record.type) {
        case 'artifact-opened': {
          const { artifact: key, title } = record
          const message = texts.pin({ key, title }, () => ({ id: ledger.nextId(), ts }))
          messages.set(key, message)
          break
        }
        case 'artifact-closed':
          texts.unpin()
          break
        case 'artifact-settled':
          messages.delete(record.artifact)
          break
        case 'action':
          addAction(record, ts)
      }
    },
  }
}
