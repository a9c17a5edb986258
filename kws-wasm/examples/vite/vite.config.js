// The development server would otherwise move the package's code away from its worker and its model.
export default { base: "./", optimizeDeps: { exclude: ["sayso"] } };
