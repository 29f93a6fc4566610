SELECT 'problems:', string_agg(problem, '; ') FROM check_catalog(:'catalog')
WHERE problem NOT LIKE '%slower SQL way%';
