import { type ReactNode, useState } from 'react'
import type { InputOf } from '#core/contract/contract.ts'
import type { Found } from '#core/forge/pull-request.ts'
import { ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { reveal } from '../../ui/reveal.tsx'
import { draftOf, NEW_SESSION } from '../composer/draft.ts'
import { SampleList } from '../worktrees/sample-list.tsx'

/** Enough to judge by. The count says if there are more. */
const LISTED_FILES = 20

export type WantedRequest = NonNullable<InputOf<'createWorktreeSession'>['pullRequest']>

type FoundRequest = Extract<Found, { kind: 'pull-request' }>

interface StrangerProps {
  request: FoundRequest
  untrusted: NonNullable<FoundRequest['untrusted']>
  onAgree(consent: { setup: boolean }): void
  onClose(): void
}

function StrangerDialog({ request, untrusted: { files, setup }, onAgree, onClose }: StrangerProps) {
  return (
    <Dialog
      title={`Do you trust ${request.author}’s branch?`}
      action="Trust and start"
      danger={files.length > 0}
      onSubmit={(form) => onAgree({ setup: form.has('setup') })}
      onClose={onClose}
    >
      <p className="muted">
        #{request.number} comes from a fork, so its code is a stranger’s.{' '}
        {files.length > 0
          ? 'These files of it configure agents, and can make one run programs with your rights as soon as it starts.'
          : 'It has no files that configure an agent.'}
      </p>
      <SampleList
        heading={count(files.length, 'file')}
        sample={{ first: files.slice(0, LISTED_FILES), total: files.length }}
        mono
      />
      {setup !== '' && (
        <label className="dialog-option">
          <input type="checkbox" name="setup" />
          <span>
            Also run the set-up command, <code>{reveal(setup)}</code>, on its code
          </span>
        </label>
      )}
    </Dialog>
  )
}

/** What the start screen does with the address or the number of an issue or a pull request. */
export interface ReferenceTaker {
  /** An issue takes the reference's place in the composer, to be read and sent. A request is given to `start`. */
  take(folder: string, reference: string, start: (wanted: WantedRequest) => unknown): Promise<Result<void>>
  dialog: ReactNode
}

export function useReference(): ReferenceTaker {
  const [question, setQuestion] = useState<Omit<StrangerProps, 'onClose'>>()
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
    dialog: question && <StrangerDialog {...question} onClose={() => setQuestion(undefined)} />,
  }
}
