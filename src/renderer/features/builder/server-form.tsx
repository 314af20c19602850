import { type FormEvent, useId, useRef, useState } from 'react'
import { DEFAULT_CONTEXT_TOKENS, MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS } from '#core/builder.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { BuilderSettings } from '#core/settings.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'

const SERVERS = {
  Ollama: 'http://localhost:11434/v1',
  'LM Studio': 'http://localhost:1234/v1',
  'llama.cpp': 'http://localhost:8080/v1',
  OpenRouter: 'https://openrouter.ai/api/v1',
}

/** A router lists hundreds of models. The field suggests all of them as the user types. */
const SHOWN_MODELS = 12

function ModelButtons({ models, onChoose }: { models: string[]; onChoose(model: string): void }) {
  const more = models.length - SHOWN_MODELS
  return (
    <fieldset className="row wrap" aria-label="Listed by the server">
      {models.slice(0, SHOWN_MODELS).map((model) => (
        <Button key={model} onClick={() => onChoose(model)}>
          {model}
        </Button>
      ))}
      {more > 0 && <span className="muted small">and {more} more: type in Model to find one</span>}
    </fieldset>
  )
}

function verdictOn(models: string[], model: string): Result<string> {
  const found = `Saved. The server lists ${count(models.length, 'model')}`
  if (!model) return ok(models.length > 1 ? `${found}. Choose one.` : `${found}.`)
  // Ollama lists a model with its default tag.
  const listed = models.includes(model) || models.includes(`${model}:latest`)
  return listed ? ok(`${found}, with ${model} among them.`) : fail(`${found}, but not ${model}.`)
}

export function ServerForm({ settings, addressInUse }: { settings: BuilderSettings; addressInUse?: string }) {
  const host = useHostName()
  const id = useId()
  const [models, setModels] = useState<string[]>([])
  const [outcome, setOutcome] = useState<Result<string>>()
  const saves = useRef(0)
  const modelField = useRef<HTMLInputElement>(null)

  function choose(model: string): void {
    if (!modelField.current) return
    modelField.current.value = model
    modelField.current.form?.requestSubmit()
  }

  async function save(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const mine = ++saves.current
    const form = new FormData(event.currentTarget)
    const field = (name: string) => String(form.get(name)).trim()
    const model = field('model')
    const contextTokens = Number(field('context')) || undefined
    const saved = await bridge.configureBuilder({ settings: { address: field('address'), model, contextTokens }, host })
    if (!saved.ok) return setOutcome(saved)
    setOutcome(ok('Saved. Asking the server for its models…'))
    const listed = await bridge.listBuilderModels({ host })
    // A wrong address can take longer to fail than the user takes to mend it.
    if (mine !== saves.current) return
    setModels(listed.ok ? listed.value : [])
    setOutcome(listed.ok ? verdictOn(listed.value, model) : fail(`Saved. ${listed.error}`))
  }

  return (
    <form className="agent-form" aria-label="Model server" onSubmit={save}>
      <h2>Model server</h2>
      <p className="muted">
        The builder lets any model write files and run commands, with no tool calling. Each message goes to this
        OpenAI-compatible server with the folder’s files, less those that are ignored or look like secrets.
      </p>
      <label>
        Address
        <input
          className="input mono"
          name="address"
          list={`${id}-servers`}
          defaultValue={settings.address}
          placeholder={addressInUse ?? `such as ${SERVERS.Ollama}`}
          spellCheck={false}
        />
      </label>
      <datalist id={`${id}-servers`}>
        {Object.entries(SERVERS).map(([name, address]) => (
          <option key={name} value={address} label={name} />
        ))}
      </datalist>
      <label>
        Model
        <input
          className="input mono"
          name="model"
          ref={modelField}
          list={`${id}-models`}
          defaultValue={settings.model}
          spellCheck={false}
        />
      </label>
      <datalist id={`${id}-models`}>
        {models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      <label>
        Context size
        <input
          className="input mono"
          type="number"
          name="context"
          defaultValue={settings.contextTokens}
          placeholder={`${DEFAULT_CONTEXT_TOKENS} tokens`}
          min={MIN_CONTEXT_TOKENS}
          max={MAX_CONTEXT_TOKENS}
        />
      </label>
      <div className="row">
        <p className={`grow small ${outcome?.ok === false ? 'error' : 'muted'}`} role="status">
          {outcome && (outcome.ok ? outcome.value : outcome.error)}
        </p>
        <Button type="submit" look="primary">
          Save and check
        </Button>
      </div>
      {models.length > 0 && <ModelButtons models={models} onChoose={choose} />}
    </form>
  )
}
