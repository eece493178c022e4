// Fetches the page again for as long as its <main> says that it is live.
const PAUSE_MILLISECONDS = 1500;

async function refresh() {
  const shown = document.querySelector("main[data-live]");
  if (!shown) return;
  if (!document.hidden) {
    const response = await fetch(location.href).catch(() => null);
    if (response?.status === 401) return location.reload();
    document.getElementById("offline").hidden = Boolean(response?.ok);
    const text = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("main");
    if (fresh && !fresh.isEqualNode(shown) && document.getSelection().isCollapsed) {
      const offsets = [...shown.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
      shown.replaceWith(fresh);
      fresh.querySelectorAll(".scroll").forEach((box, index) => box.scrollTo(...(offsets[index] ?? [0, 0])));
    }
  }
  setTimeout(refresh, PAUSE_MILLISECONDS);
}

setTimeout(refresh, PAUSE_MILLISECONDS);
