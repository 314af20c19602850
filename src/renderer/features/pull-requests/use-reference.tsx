import { type ReactNode, useState } from 'react'
import type { InputOf } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { draftOf, NEW_SESSION } from '../composer/draft.ts'
import { StrangerDialog, type StrangerProps } from './stranger-dialog.tsx'

export type WantedRequest = NonNullable<InputOf<'createWorktreeSession'>['pullRequest']>

/** What the start screen does with the address or the number of an issue or a pull request. */
export interface ReferenceTaker {
  /** An issue takes the reference's place in the composer, to be read and sent. A request is given to `start`. */
  take(folder: string, reference: string, start: (wanted: WantedRequest) => unknown): Promise<Result<void>>
  dialog: ReactNode
}

export function useReference(): ReferenceTaker {
  const [question, setQuestion] = useState<Omit<StrangerProps, 'action' | 'onClose'>>()
  return {
    async take(folder, reference, start) {
      const found = await bridge.findOnForge({ folder, reference })
      if (!found.ok) return found
      if (found.value.kind === 'issue') {
        const draft = draftOf(NEW_SESSION)
        // More may have been typed while the forge was asked.
        const more = draft.get().replace(reference, '').trim()
        draft.set([found.value.prompt, more].filter(Boolean).join('\n\n'))
        return ok()
      }
      const { head, untrusted } = found.value
      if (!untrusted) void start({ reference, head })
      else setQuestion({ request: found.value, untrusted, onAgree: (consent) => start({ reference, head, consent }) })
      return ok()
    },
    dialog: question && (
      <StrangerDialog action="Trust and start" {...question} onClose={() => setQuestion(undefined)} />
    ),
  }
}
