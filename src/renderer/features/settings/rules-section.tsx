import { useAtomValue } from 'jotai'
import { describeGrant, type Rule } from '#core/policy/rules.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { allRulesAtom } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { withTilde } from '../../ui/format.ts'
import { reveal } from '../../ui/reveal.tsx'
import { attempt } from '../../ui/toast.tsx'

export function RuleList({ rules }: { rules: Rule[] }) {
  const { home } = useAtomValue(appAtom)
  return (
    <>
      {rules.length === 0 ? (
        <p className="muted">Nothing yet. “Always allow” on a request adds a rule for its folder here.</p>
      ) : (
        <div className="agents">
          {[...Map.groupBy(rules, ({ folder }) => folder)].map(([folder, own]) => (
            <div key={folder} className="agent">
              <h3 className="ellipsis" title={folder}>
                {withTilde(home, folder)}
              </h3>
              {own.map(({ id, grant }) => (
                <div key={id} className="row">
                  <code className="rule grow">{reveal(describeGrant(grant))}</code>
                  <Button
                    look="quiet"
                    aria-label={`Remove ${describeGrant(grant)}`}
                    onClick={() => attempt(bridge.removeRule({ rule: id }))}
                  >
                    Remove
                  </Button>
                </div>
              ))}
            </div>
          ))}
        </div>
      )}
    </>
  )
}

export function RulesSection() {
  return (
    <section className="stack" aria-label="Always allowed">
      <h2>Always allowed</h2>
      <RuleList rules={useAtomValue(allRulesAtom)} />
    </section>
  )
}
