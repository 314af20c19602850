import { type ReactNode, useState } from 'react'
import { describeGrant, type Grant, type Rule } from '#core/policy/rules.ts'
import { typedRuleOf } from '#core/policy/typed-rule.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { relativeTo, withTilde } from '../../ui/format.ts'
import { reveal } from '../../ui/reveal.tsx'
import { attempt } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { EvidenceView } from './evidence.tsx'
import { RuleDialog, type RuleDraft } from './rule-dialog.tsx'

type Edit = (draft: RuleDraft) => void

function ByFolder<Entry extends { folder: string }>({
  entries,
  draw,
}: {
  entries: Entry[]
  draw(entry: Entry): ReactNode
}) {
  const { home } = useHostState()
  return (
    <div className="agents">
      {[...Map.groupBy(entries, ({ folder }) => folder)].map(([folder, own]) => (
        <div key={folder} className="agent">
          <h3 className="ellipsis" title={folder}>
            {withTilde(home, folder)}
          </h3>
          {own.map(draw)}
        </div>
      ))}
    </div>
  )
}

interface RowProps extends Omit<RuleDraft, 'typed'> {
  grant: Grant
  onEdit: Edit
  children: ReactNode
}

function GrantRow({ folder, grant, replacing, onEdit, children }: RowProps) {
  const typed = typedRuleOf(grant)
  return (
    <div className="row">
      <code className="rule grow">{reveal(describeGrant(grant))}</code>
      {typed && (
        <Button
          look="quiet"
          aria-label={`Edit ${describeGrant(grant)}`}
          onClick={() => onEdit({ folder, typed, replacing })}
        >
          Edit
        </Button>
      )}
      {children}
    </div>
  )
}

function RuleList({ rules, onEdit }: { rules: Rule[]; onEdit: Edit }) {
  if (rules.length === 0)
    return <p className="muted">Nothing yet. “Always allow” on a request adds a rule for its folder here.</p>
  const draw = ({ id, folder, grant }: Rule) => (
    <GrantRow key={id} folder={folder} grant={grant} replacing={id} onEdit={onEdit}>
      <Button
        look="quiet"
        aria-label={`Remove ${describeGrant(grant)}`}
        onClick={() => attempt(bridge.removeRule({ rule: id }))}
      >
        Remove
      </Button>
    </GrantRow>
  )
  return <ByFolder entries={rules} draw={draw} />
}

function Suggestions({ project, rules, onEdit }: { project?: string; rules: Rule[]; onEdit: Edit }) {
  const host = useHostName()
  const found = useLoaded(
    () => bridge.suggestRules({ project, host }),
    JSON.stringify([project, rules.map(({ id }) => id)]),
  )
  if (!found) return <p className="muted">Looking through your sessions…</p>
  if (!found.ok) return <p className="error">{found.error}</p>
  if (found.value.length === 0) {
    return (
      <p className="muted">
        None. A rule is suggested once your answers or imported history show that it would save questions.
      </p>
    )
  }
  return (
    <ByFolder
      entries={found.value}
      draw={({ folder, grant, evidence }) => (
        <div key={`${grant.kind} ${describeGrant(grant)}`}>
          <GrantRow folder={folder} grant={grant} onEdit={onEdit}>
            <Button
              aria-label={`Add ${describeGrant(grant)}`}
              onClick={() => attempt(bridge.addRule({ folder, grant }))}
            >
              Add
            </Button>
          </GrantRow>
          <EvidenceView evidence={evidence} />
        </div>
      )}
    />
  )
}

/** The rules of one project or of all, and those that would save questions. */
export function RulesSection({ project }: { project?: string }) {
  const { rules } = useHostState()
  const [draft, setDraft] = useState<RuleDraft>()
  const isShown = ({ folder }: Rule) =>
    project === undefined || folder === project || relativeTo(project, folder) !== folder
  return (
    <>
      <section className="stack" aria-label="Always allowed">
        <div className="row">
          <h2 className="grow">Always allowed</h2>
          {project !== undefined && (
            <Button onClick={() => setDraft({ folder: project, typed: { kind: 'command', text: '' } })}>
              Add a rule
            </Button>
          )}
        </div>
        <RuleList rules={rules.filter(isShown)} onEdit={setDraft} />
      </section>
      <section className="stack" aria-label="Suggested rules">
        <h2>Suggested rules</h2>
        <Suggestions project={project} rules={rules} onEdit={setDraft} />
      </section>
      {draft && <RuleDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </>
  )
}
