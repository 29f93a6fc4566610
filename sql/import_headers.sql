\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql

-- WooCommerce's header in any language gives the same documents as in English.
CREATE FUNCTION documents(header text) RETURNS text LANGUAGE sql AS $$
    SELECT fresh(header || '
1,variable,tee,,Tee,1,Soft,Very soft,,,1,,0.2,,,Tops,"a, b",t.jpg,,Acme,Size,"S, M"
2,variation,tee-s,0123,Tee S,1,,,2001-01-01,2002-01-01,1,4,,8,10,,,,id:1,,Size,S
3,variation,tee-m,,Tee M,1,,,2001-01-01,,0,,,9,10,,,,tee,,Size,M
4,simple,cap,,Cap,-1,,,2999-01-01,,1,2,,4,5,,,,,,,');
    SELECT string_agg(line, E'\n') FROM listing;
$$;
CREATE TABLE english AS SELECT documents(
    'ID,Type,SKU,"GTIN, UPC, EAN, or ISBN",Name,Published,Short description,Description,'
    'Date sale price starts,Date sale price ends,In stock?,Stock,Weight (kg),Sale price,'
    'Regular price,Categories,Tags,Images,Parent,Brands,'
    'Attribute 1 name,Attribute 1 value(s)');
TABLE english;
SELECT language, documents(header) = (TABLE english) FROM (VALUES
    ('Chinese',
     'ID,类型,SKU,GTIN、UPC、EAN 或 ISBN,名称,已发布,简短描述,描述,促销开始日期,促销截止日期,'
     '有货？,库存,重量(kg),促销价格,常规售价,分类,标签,图片,父级,品牌,属性 1 名称,属性 1 值'),
    ('French',
     'ID,Type,UGS,"GTIN, UPC, EAN ou ISBN",Nom,Publié,Description courte,Description,'
     'Date de début de promo,Date de fin de promo,En stock ?,Stock,Poids (kg),Tarif promo,'
     'Tarif régulier,Catégories,Étiquettes,Images,Parent,Marques,'
     'Nom de l’attribut 1,Valeur(s) de l’attribut 1'),
    ('German',
     'ID,Typ,Artikelnummer,"GTIN, UPC, EAN oder ISBN",Name,Veröffentlicht,Kurzbeschreibung,'
     'Beschreibung,"Datum, an dem Angebotspreis beginnt","Datum, an dem Angebotspreis endet",'
     'Vorrätig?,Bestand,Gewicht (kg),Angebotspreis,Regulärer Preis,Kategorien,Schlagwörter,'
     'Bilder,Übergeordnetes Produkt,Marken,Attribut 1 Name,Attribut 1 Wert(e)'),
    ('Portuguese',
     'ID,Tipo,SKU,"GTIN, UPC, EAN, ou ISBN",Nome,Publicado,Descrição curta,Descrição,'
     'Data de preço promocional começa em,Data de preço promocional termina em,Em estoque?,'
     'Estoque,Peso (kg),Preço promocional,Preço,Categorias,Tags,Imagens,Ascendente,Marcas,'
     'Nome do atributo 1,Valores do atributo 1'),
    ('Russian',
     'ID,Тип,Артикул,"GTIN, UPC, EAN или ISBN",Имя,Опубликован,Краткое описание,Описание,'
     'Дата начала действия продажной цены,Дата окончания действия продажной цены,В наличии?,'
     'Запасы,Вес (kg),Цена распродажи,Базовая цена,Категории,Метки,Изображения,Родительский,'
     'Бренды,Имя атрибута 1,Значение(-я) аттрибута(-ов) 1'),
    ('Spanish',
     'ID,Tipo,SKU,"GTIN, UPC, EAN o ISBN",Nombre,Publicado,Descripción corta,Descripción,'
     'Día en que empieza el precio rebajado,Día en que termina el precio rebajado,'
     '¿Existencias?,Inventario,Peso (kg),Precio rebajado,Precio normal,Categorías,Etiquetas,'
     'Imágenes,Superior,Marcas,Nombre del atributo 1,Valor(es) del atributo 1')
) AS headers (language, header);

-- Its descriptions have escaped line ends.
SELECT count(*) FROM fresh(E'Type,SKU,Regular price,Description\n'
                           'simple,a,1,"one\\ntwo\r\\nC:\\\\new"', '{"untracked": true}');
SELECT doc->'description' FROM products;

-- Shopify's latest header for barcodes.
SELECT fresh($$URL handle,SKU,Variant Barcodes,Price,Inventory tracker,Inventory quantity
mug,mug-1,12345670,5,shopify,1$$);
TABLE listing;
