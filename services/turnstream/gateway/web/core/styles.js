/** Loads a style sheet, once. @param {string} address */
export async function addStyles(address) {
  if (document.querySelector(`link[href="${address}"]`)) return;
  await new Promise((onload, onerror) => {
    const link = document.createElement("link");
    document.head.append(
      Object.assign(link, { rel: "stylesheet", href: address, onload, onerror }),
    );
  });
}
