export { renderReport } from '../../env/evaluation/report/page.js';
