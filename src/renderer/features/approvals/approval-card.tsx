import { isConnection } from '#core/policy/request.ts'
import { type Approval, COMMAND, type SessionView } from '#core/session/session.ts'
import './approval.css'
import { useAtomValue } from 'jotai'
import { type KeyboardEvent, type MouseEvent, useLayoutEffect, useRef, useState } from 'react'
import { BoundedMap } from '#core/bounded-map.ts'
import type { UserReply } from '#core/contract/contract.ts'
import { type Form, type FormAnswers, formContent } from '#core/form.ts'
import type { Subject } from '#core/policy/request.ts'
import { describePlace } from '#core/session/place.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent } from '../../state/sessions.ts'
import { workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { directionOfLines } from '../../ui/direction.ts'
import { isComposing } from '../../ui/keys.ts'
import { attempt } from '../../ui/toast.tsx'
import { AlwaysAllow } from './always-allow.tsx'
import { FormFields } from './form-fields.tsx'
import { answerOf, type Chosen, NOTHING_CHOSEN, QuestionField } from './questions.tsx'
import { headingOf, SubjectView } from './subject.tsx'

interface Typed {
  instruction: string
  chosen: ReadonlyMap<string, Chosen>
  widen: number[]
  filled: FormAnswers
}

const NOTHING_TYPED: Typed = { instruction: '', chosen: new Map(), widen: [], filled: {} }

const REFUSALS: Partial<Record<Subject['kind'], string>> = { plan: 'Keep planning', question: 'Skip', form: 'Decline' }

/** Keeps half-typed answers while the user looks at another screen. Nobody has more than a few at once. */
const typedFor = new BoundedMap<string, Typed>(100)

interface Props {
  session: SessionView
  approval: Approval
  note?: string
  /** It can no longer be answered, and is only keeping its place. */
  settled?: boolean
  /** Makes its accessible names differ from those of other cards on the same screen. */
  place?: string
  onAnswer?(byKey: boolean): void
}

export function ApprovalCard({ session, approval, note, settled, place, onAnswer }: Props) {
  const { subject } = approval
  const agent = useAgent(session.agent, session.id)
  const placed = useAtomValue(workOfSessionAtom).get(session.id)
  const [{ instruction, chosen, widen, filled }, setTyped] = useState(typedFor.get(approval.id) ?? NOTHING_TYPED)
  function type(changes: Partial<Typed>): void {
    const typed = { instruction, chosen, widen, filled, ...changes }
    typedFor.set(approval.id, typed)
    setTyped(typed)
  }
  const [formProblem, setFormProblem] = useState<string>()
  const card = useRef<HTMLElement>(null)
  // Gives up the focus at once, so that the composer can take it.
  useLayoutEffect(() => {
    if (settled) card.current?.querySelector<HTMLElement>(':focus')?.blur()
  }, [settled])
  const questions = subject.kind === 'question' ? subject.questions : []
  const answers = questions.map(({ question }) => [question, answerOf(chosen.get(question) ?? NOTHING_CHOSEN)] as const)

  function send(reply: UserReply, byKey: boolean): void {
    void attempt(bridge.answer({ id: crypto.randomUUID(), session: session.id, approval: approval.id, reply }))
    onAnswer?.(byKey)
  }
  // The second click of a double click would land on the next request.
  const onClick = (reply: UserReply) => (event: MouseEvent) => event.detail <= 1 && send(reply, event.detail === 0)

  function sendForm({ fields, url }: Form, event: MouseEvent): void {
    const content = formContent(fields, filled)
    setFormProblem(content.ok ? undefined : content.error)
    if (!content.ok || event.detail > 1) return
    if (url) void attempt(bridge.openLink({ url }))
    send({ verdict: 'allow', answers: filled }, event.detail === 0)
  }

  function onInstructionKey(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !isComposing(event.nativeEvent) && instruction.trim())
      send({ verdict: 'deny', instruction }, true)
  }

  const name = (region: string) => (place ? `${region}, ${place}` : region)
  // A later question may be below the fold, and Answer waits for it.
  const progress =
    answers.length > 1 && `${answers.filter(([, answer]) => answer).length} of ${answers.length} answered`
  // A worktree's folder says little, and that of the scratch worktree nothing.
  const branch = session.branch ?? placed?.work.branch ?? null
  const worktree = branch === null ? undefined : describePlace({ project: session.project, branch })
  const heading = headingOf(subject, approval.tool, session.folder, agent.name, worktree)
  return (
    <section className="approval stack" aria-label={name('Approval')} inert={settled} ref={card}>
      <header className="row">
        <h2 className="grow">{heading}</h2>
        <span className="muted small">{[progress, note].filter(Boolean).join(' · ')}</span>
      </header>
      {approval.warning && <p className="callout">{approval.warning}</p>}
      <SubjectView subject={subject} session={session.id} folder={session.folder} name={name} />
      {questions.length > 0 && (
        <div className="questions stack">
          {questions.map((question) => (
            <QuestionField
              key={question.question}
              question={question}
              chosen={chosen.get(question.question) ?? NOTHING_CHOSEN}
              onChange={(next) => type({ chosen: new Map(chosen).set(question.question, next) })}
            />
          ))}
        </div>
      )}
      {subject.kind === 'form' && subject.fields.length > 0 && (
        <FormFields fields={subject.fields} answers={filled} onChange={(next) => type({ filled: next })} />
      )}
      <div className="row wrap">
        {subject.kind === 'form' && (
          <Button look="primary" data-answer="yes" onClick={(event) => sendForm(subject, event)}>
            {subject.url ? 'Open the page' : 'Send'}
          </Button>
        )}
        {subject.kind === 'question' && (
          <Button
            look="primary"
            data-answer="yes"
            disabled={answers.some(([, answer]) => !answer)}
            onClick={onClick({ verdict: 'allow', answers: Object.fromEntries(answers) })}
          >
            Answer
          </Button>
        )}
        {subject.kind !== 'question' && subject.kind !== 'form' && (
          <Button look="primary" data-answer="yes" onClick={onClick({ verdict: 'allow' })}>
            {subject.kind === 'plan' ? 'Approve' : 'Allow'}
          </Button>
        )}
        {approval.offer && (
          <AlwaysAllow
            offer={approval.offer}
            widen={widen}
            onWiden={(next) => type({ widen: next })}
            onClick={onClick({ verdict: 'allow', always: true, widen })}
          />
        )}
        {subject.kind === 'plan' && (
          <Button onClick={onClick({ verdict: 'allow', mode: 'edits' })}>Approve and accept edits</Button>
        )}
        <Button data-answer="no" onClick={onClick({ verdict: 'deny', instruction })}>
          {REFUSALS[subject.kind] ?? 'Deny'}
        </Button>
        {subject.kind === 'form' && (
          <span className="grow error small" role="alert">
            {formProblem}
          </span>
        )}
        {session.agent !== COMMAND && subject.kind !== 'form' && !isConnection(subject) && (
          <input
            className="instruction grow small"
            aria-label="What to do instead"
            dir={directionOfLines(instruction)}
            placeholder="or type what to do instead"
            value={instruction}
            onChange={(event) => type({ instruction: event.target.value })}
            onKeyDown={onInstructionKey}
          />
        )}
      </div>
    </section>
  )
}
