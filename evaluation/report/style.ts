export const STYLE = `
:root { color-scheme: light dark; --ink: #1d2130; --faint: #626a7f; --line: #d9dce6; --paper: #fff; --cleared: #1f7ae0; --failed: #e8a33d; }
@media (prefers-color-scheme: dark) { :root { --ink: #e8eaf2; --faint: #9aa2b8; --line: #343a4e; --paper: #14161f; } }
body { max-width: 1040px; margin: 0 auto; padding: 24px 20px 48px; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 36px 0 4px; font-size: 19px; }
h2, b, code { overflow-wrap: anywhere; }
p, figcaption, output { color: var(--faint); }
p { margin: 4px 0 12px; }
b { margin-right: 4px; color: var(--ink); }
figure { margin: 0 0 12px; min-width: 0; }
figcaption, output { font-size: 14px; }
svg { display: block; width: 100%; }

.scrolls { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 20px 6px 0; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap; }
th { color: var(--faint); font-weight: 500; }
.name { text-align: left; }

.heat-map { border-collapse: separate; border-spacing: 3px; }
.heat-map th, .heat-map td { padding: 8px 14px; border: 0; border-radius: 4px; text-align: center; }
.heat-map .name { padding-left: 0; text-align: left; }
.heat-map td[style] { background: rgb(255 90 77 / calc(0.05 + 0.7 * var(--heat))); }
.heat-map b { margin: 0; }

.histogram text { fill: var(--faint); font-size: 12px; text-anchor: middle; }
.cleared { fill: var(--cleared); color: var(--cleared); }
.failed { fill: var(--failed); color: var(--failed); }
.axis { stroke: var(--line); }
.run { fill: var(--ink); stroke: var(--paper); }
.mean { stroke: var(--ink); stroke-dasharray: 3 3; }

.boards { display: grid; grid-template-columns: repeat(auto-fit, minmax(270px, 1fr)); gap: 20px; }
.board { margin: 4px 0; border-radius: 6px; background: #0b0d17; }
.wall { fill: #27357f; }
.door { fill: #6b4a66; }
.barrier { fill: none; stroke: #4a5fd0; stroke-width: 0.12; stroke-linecap: square; }
.death { fill: #ff5a4d; fill-opacity: 0.85; }
.food { fill: #f6d9b8; }
.fruit { fill: #58d068; }
.pacman { fill: #ffd930; }
.ghost circle { fill: #fff; }
.ghost[data-look='frightened'] path { fill: #4868ff; }
.ghost[data-look='flashing'] path { fill: #c4cdf0; }
.ghost[data-look='eyes'] path, .gone { display: none; }
.controls { display: flex; gap: 8px; }
.controls button { width: 64px; }
.controls input { flex: 1; min-width: 0; }
`;
