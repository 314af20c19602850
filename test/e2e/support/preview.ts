import { expect } from '@playwright/test'

/** The page in a window's preview. It is no frame of that window's, so it is reached through main. */
export function previewIn({ app, page }) {
  const view = page.locator('webview')
  const id = () => view.evaluate((element) => element.getWebContentsId())

  async function evaluate(script, argument) {
    const source = `(${script})(${JSON.stringify(argument)})`
    const run = ({ webContents }, [id, source]) => webContents.fromId(id).executeJavaScript(source)
    return app.evaluate(run, [await id(), source])
  }

  /** As the user's own keys and pointer would, which the page cannot forge. */
  async function input(...events) {
    const send = ({ webContents }, [id, events]) => {
      for (const event of events) webContents.fromId(id).sendInputEvent(event)
    }
    await app.evaluate(send, [await id(), events])
  }

  return {
    evaluate,
    press: (keyCode, ...modifiers) => input(...['keyDown', 'keyUp'].map((type) => ({ type, keyCode, modifiers }))),

    async shows(selector, text) {
      await expect(view).toBeVisible()
      await expect(async () => {
        expect(await evaluate((selector) => document.querySelector(selector).textContent, selector)).toBe(text)
      }).toPass({ timeout: 30_000 })
    },

    async click(selector) {
      const box = await evaluate(
        (selector) => document.querySelector(selector).getBoundingClientRect().toJSON(),
        selector,
      )
      const at = { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) }
      const presses = ['mouseDown', 'mouseUp'].map((type) => ({ type, ...at, button: 'left', clickCount: 1 }))
      await input({ type: 'mouseMove', ...at }, ...presses)
    },
  }
}
