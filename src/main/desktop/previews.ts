import { type BrowserWindow, type WebContents, webContents } from 'electron'
import { z } from 'zod'
import type { PickedElement } from '#core/contract/preview.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { MAX_IMAGE_BYTES } from '#core/session/images.ts'
import { head } from '#core/text.ts'

/** Models shrink anything larger. */
const MAX_SIDE_PIXELS = 2000
const JPEG_QUALITY = 85
/** A page that hangs draws no frame. */
const CAPTURE_DEADLINE_MS = 10_000
/** Enough to find an element in the source. */
const HTML_CHARS = 1500
const PATH_CHARS = 300

const HIGHLIGHT = { showInfo: true, contentColor: { r: 122, g: 162, b: 255, a: 0.35 } }

/** Runs in the previewed page, on the node that was clicked. That may be a text or a pseudo-element. */
const DESCRIBE = `function () {
  const element = this instanceof Element ? this : (this.element ?? this.parentElement)
  const names = []
  for (let each = element; each && each !== document.documentElement && names.length < 5; each = each.parentElement) {
    const classes = [...each.classList].slice(0, 2).map((name) => '.' + name).join('')
    names.unshift(each.localName + (each.id ? '#' + each.id : classes))
  }
  return { path: names.join(' > '), html: element.outerHTML.slice(0, ${HTML_CHARS + 1}) }
}`

const described = z.object({ result: z.object({ value: z.object({ path: z.string(), html: z.string() }) }) })

/** What calls off the pick that is under way in a preview. */
const picks = new WeakMap<WebContents, () => void>()

export function findPreview(window: BrowserWindow, id: number): Result<WebContents> {
  const found = webContents.fromId(id)
  const isOwn = found?.getType() === 'webview' && found.hostWebContents === window.webContents
  return isOwn ? ok(found) : fail('That preview has been closed.', 'not-found')
}

export async function capture(preview: WebContents): Promise<Result<string>> {
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, CAPTURE_DEADLINE_MS, undefined).unref())
  const whole = await Promise.race([preview.capturePage().catch(() => undefined), tooLate])
  if (!whole || whole.isEmpty()) return fail('The preview has drawn nothing. Reload it, and try again.')
  const { width, height } = whole.getSize()
  const scale = MAX_SIDE_PIXELS / Math.max(width, height)
  const image = scale < 1 ? whole.resize({ width: Math.round(width * scale) }) : whole
  const png = image.toPNG()
  if (png.length <= MAX_IMAGE_BYTES) return ok(`data:image/png;base64,${png.toString('base64')}`)
  return ok(`data:image/jpeg;base64,${image.toJPEG(JPEG_QUALITY).toString('base64')}`)
}

async function describeNode({ debugger: tools }: WebContents, backendNodeId: number): Promise<PickedElement> {
  const { object } = await tools.sendCommand('DOM.resolveNode', { backendNodeId })
  const call = { objectId: object.objectId, functionDeclaration: DESCRIBE, returnByValue: true }
  const { path, html } = described.parse(await tools.sendCommand('Runtime.callFunctionOn', call)).result.value
  return { path: head(path, PATH_CHARS), html: html.length > HTML_CHARS ? `${head(html, HTML_CHARS)}…` : html }
}

export const cancelPick = (preview: WebContents): void => picks.get(preview)?.()

/** Uses Chromium's own inspector, which marks what is under the pointer and keeps the click from the page. */
export async function pickElement(preview: WebContents): Promise<Result<PickedElement | null>> {
  if (picks.has(preview)) return fail('An element is being picked already.')
  const tools = preview.debugger
  const clicked = Promise.withResolvers<number | undefined>()
  const cancel = () => clicked.resolve(undefined)

  function onMessage(_: unknown, method: string, { backendNodeId }: { backendNodeId?: number }): void {
    if (method === 'Overlay.inspectNodeRequested') clicked.resolve(backendNodeId)
    if (method === 'Overlay.inspectModeCanceled') cancel()
  }

  async function inspect(): Promise<void> {
    await tools.sendCommand('DOM.enable')
    await tools.sendCommand('Overlay.enable')
    await tools.sendCommand('Overlay.setInspectMode', { mode: 'searchForNode', highlightConfig: HIGHLIGHT })
  }

  picks.set(preview, cancel)
  tools.on('message', onMessage).on('detach', cancel)
  preview.on('did-navigate', cancel).on('destroyed', cancel).on('render-process-gone', cancel)
  try {
    tools.attach()
    // Not awaited: a page that hangs answers nothing, and the pick must still be able to be called off.
    inspect().catch(cancel)
    const node = await clicked.promise
    return ok(node === undefined ? null : await describeNode(preview, node))
  } catch {
    return fail('That element could not be read. Try another, or add a screenshot.')
  } finally {
    picks.delete(preview)
    if (!preview.isDestroyed()) {
      preview.off('did-navigate', cancel).off('destroyed', cancel).off('render-process-gone', cancel)
      tools.off('message', onMessage).off('detach', cancel)
      if (tools.isAttached()) tools.detach()
    }
  }
}
