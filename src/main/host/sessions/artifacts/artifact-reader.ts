import { randomBytes } from 'node:crypto'
import { StreamingMessageParser } from '#core/artifacts/index.ts'
import type { ActionCallbackData } from '#core/artifacts/types.ts'
import { oneLine } from '#core/text.ts'
import type { ActionRunner, RunnerContext } from './action-runner.ts'
import { stepActionOf, type Task } from './jobs.ts'

/** An open artifact is held in memory. One that goes on past this is taken to have been cut off. */
const MAX_ARTIFACT_CHARS = 16_000_000
const TITLE_CHARS = 200
/** There is one at a time. */
const MESSAGE = 'live'

interface ReaderContext extends Pick<RunnerContext, 'log' | 'drafts'> {
  runner(): ActionRunner
  onOpen(): void
  onClose(artifact: string): void
}

/** Parses an agent's live text, logs what it finds and hands each action to the runner as it closes. */
export function createArtifactReader({ log, drafts, runner, onOpen, onClose }: ReaderContext) {
  let artifact = ''
  /** How long the open artifact is, if there is one. */
  let openChars: number | undefined

  const taskOf = ({ actionId, action }: ActionCallbackData): Task => ({
    id: `${artifact}.${actionId}`,
    artifact,
    action,
  })

  const parser = new StreamingMessageParser({
    callbacks: {
      onArtifactOpen({ title }) {
        artifact = randomBytes(6).toString('hex')
        openChars = 0
        void log({ type: 'artifact-opened', artifact, title: oneLine(title, TITLE_CHARS) })
        onOpen()
      },
      onArtifactClose() {
        openChars = undefined
        void log({ type: 'artifact-closed', artifact })
        onClose(artifact)
      },
      onActionOpen(data) {
        const { id, action } = taskOf(data)
        if (action.type !== 'file') return
        drafts.begin(id, action.filePath)
        void log({ type: 'action', id, artifact, stage: 'streaming', action: stepActionOf(action) })
      },
      onActionStream: (data) => drafts.update(taskOf(data).id, { text: data.action.content }),
      onActionClose(data) {
        const task = taskOf(data)
        drafts.update(task.id, { state: 'waiting', text: task.action.content })
        runner().add(task)
      },
      onActionUnfinished: (data) => runner().addUnfinished(taskOf(data)),
    },
  })

  function endMessage(): void {
    parser.end(MESSAGE)
    parser.reset()
  }

  return {
    endMessage,
    isInArtifact: () => openChars !== undefined,

    read(delta: string): void {
      if (openChars !== undefined) openChars += delta.length
      if ((openChars ?? 0) > MAX_ARTIFACT_CHARS) endMessage()
      else parser.push(MESSAGE, delta)
    },
  }
}
