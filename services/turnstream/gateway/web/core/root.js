/** A host may live under a path, such as https://example.org/games. */

/** That path, or nothing for a host that has its site to itself. */
export const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);

/** What a link needs in order to reach one of this host's paths. @param {string} path */
export const local = (path) => ROOT + path;
