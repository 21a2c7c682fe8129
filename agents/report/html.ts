export { markup } from '../../env/evaluation/report/html.js';
