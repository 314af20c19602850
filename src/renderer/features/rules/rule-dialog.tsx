import { useEffect, useState } from 'react'
import type { Evidence } from '#core/policy/evidence.ts'
import { readTypedRule, type TypedKind, type TypedRule } from '#core/policy/typed-rule.ts'
import type { Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostStateOf } from '../../state/hosts.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { withTilde } from '../../ui/format.ts'
import { EvidenceView } from './evidence.tsx'

/** History is read once the user has stopped typing. */
const TYPING_PAUSE_MS = 250

const KINDS: { kind: TypedKind; name: string; hint: string }[] = [
  {
    kind: 'command',
    name: 'A command',
    hint: 'The start of a command. End it with “…” or “*” to allow whatever follows.',
  },
  { kind: 'host', name: 'A host', hint: 'For web requests and the sandbox: “example.com”, or “localhost:5432”.' },
  { kind: 'read', name: 'Reading', hint: 'A file or folder that the sandbox hides.' },
  { kind: 'write', name: 'Writing', hint: 'A folder that the sandbox may write in. It is made if it is missing.' },
]

export interface RuleDraft {
  folder: string
  typed: TypedRule
  /** The id of the rule that is being edited. */
  replacing?: string
}

export function RuleDialog({ draft, onClose }: { draft: RuleDraft; onClose(): void }) {
  const { folder, replacing } = draft
  const { home } = useHostStateOf(folder)
  const [typed, setTyped] = useState(draft.typed)
  const [evidence, setEvidence] = useState<Result<Evidence>>()
  const read = readTypedRule(typed, home)
  const hasPast = read.ok && read.value.kind !== 'path'

  useEffect(() => {
    setEvidence(undefined)
    if (!hasPast) return undefined
    let wanted = true
    const timer = setTimeout(async () => {
      const weighed = await bridge.weighRule({ folder, grant: read.value, replacing })
      if (wanted) setEvidence(weighed)
    }, TYPING_PAUSE_MS)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [typed])

  const save = async () => (read.ok ? bridge.addRule({ folder, grant: read.value, replacing }) : read)
  return (
    <RefusableDialog
      title={`Always allow in ${withTilde(home, folder)}`}
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <fieldset className="themes rule-kinds row wrap" aria-label="Kind of rule">
        {KINDS.map(({ kind, name }) => (
          <label key={kind} className="row">
            <input
              type="radio"
              name="kind"
              checked={typed.kind === kind}
              onChange={() => setTyped({ ...typed, kind })}
            />
            {name}
          </label>
        ))}
      </fieldset>
      <input
        className="input mono"
        aria-label="Rule"
        spellCheck={false}
        value={typed.text}
        onChange={({ target }) => setTyped({ ...typed, text: target.value })}
      />
      <p className="muted small">{KINDS.find(({ kind }) => kind === typed.kind)?.hint}</p>
      <div className="stack" role="status">
        {hasPast && !evidence && <p className="muted small">Looking through your sessions…</p>}
        {evidence &&
          (evidence.ok ? <EvidenceView evidence={evidence.value} isOpen /> : <p className="error">{evidence.error}</p>)}
      </div>
    </RefusableDialog>
  )
}
