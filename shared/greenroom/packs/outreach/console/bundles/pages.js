import{card as Ye,empty as Ke,html as F,label as Ve,number as Je,openToolForm as ie,readable as Qe,useRemote as ze}from"../greenroom.js";var Ze={enrolled:"",sent:"&draftStatus=sent",replied:"&outcome=replied",bounced:"&outcome=bounced",unsubscribed:"&outcome=unsubscribed"};async function W(e,t){let{campaigns:o,next_cursor:a}=await e.read("list_campaigns",t&&{cursor:t}),n=a?(await W(e,a)).campaigns:[];return{campaigns:[...o,...n]}}function re({workspace:e}){let[t,o]=ze(e,()=>Promise.all([W(e),e.read("get_campaign_results")])),n=F`<button class="primary" onClick=${()=>ie(e,"create_campaign",{title:"New campaign",action:"Create campaign"})}>New campaign</button>`;function r({id:s,...c},m){let{name:u,...d}=c,p=F`
      <button class="small" onClick=${()=>ie(e,"update_campaign",{title:"Edit campaign",fields:Object.keys(c),editing:c,fixed:{campaignId:s}})}>Edit</button>`,f=([g,b])=>F`
      <a href=${e.href(`influencers?campaignId=${s}${b}`)}>
        <b>${Je(m?.[g]??0)}</b><small>${Ve(g)}</small>
      </a>`;return Ye({title:u,actions:p},F`<div class="stack">
        <div class="campaign-results">${Object.entries(Ze).map(f)}</div>
        ${Qe(d)}
      </div>`)}function i([{campaigns:s},{results:c}]){let m=({id:u})=>c.find(d=>d.campaignId===u);return s.length?F`<div class="stack narrow">
      <div class="row lead">
        <p class="muted">A campaign's brief tells the agent what to write.</p>
        ${n}
      </div>
      ${s.map(u=>r(u,m(u)))}
    </div>`:Ke("send","No campaigns yet","A campaign's brief tells the agent what to write.",n)}return o??i(t)}import{badge as de,html as A,number as st,only as at,readable as it}from"../greenroom.js";import{confirmDanger as et,count as tt,html as J,openDialog as nt,toast as ot}from"../greenroom.js";var le=(e,{id:t,notes:o},a,n)=>e.act("answer_check",{influencerId:t,notes:o,mayContact:a},n),ce=({handle:e,notes:t})=>J`<p class="option"><span><small>Notes on @${e}</small>${t}</span></p>`;function Q(e,t,o){let a=[...t],n=t.length>1?tt(t.length,"influencer"):`@${t[0].handle}`;async function r(){for(;a.length;a.shift())await le(e,a[0],!0,{wait:a.length===1});ot(`${n} may be contacted.`),o?.()}nt({title:`May ${n} be contacted?`,action:"Allow contact",deliberate:!0,submit:r,body:()=>J`${t.map(ce)}<p>Email that is already approved will be sent.</p>`})}function T(e,t){if(!t.needs_check)return t.notes&&ce(t);let o=()=>et({title:`Do not contact @${t.handle}?`,text:"They are graded X, and nothing that is waiting for them is sent.",action:"Grade X",submit:()=>le(e,t,!1)});return J`<div class="notice warn stack check">
    <b>Nothing goes to @${t.handle} until someone answers this note.</b>
    <q>${t.notes??"The note has been removed."}</q>
    <div class="row">
      <button type="button" onClick=${()=>Q(e,[t])}>May be contacted</button>
      <button type="button" class="danger" onClick=${o}>Do not contact</button>
    </div>
  </div>`}var rt={model:"the model",template:"a template, not a model",agent:"the agent"},me={matches:({proposal_data:e})=>Array.isArray(e.variants)&&"influencer"in e,choices:()=>({variant:1}),keys:({proposal:e,choose:t})=>Object.fromEntries(e.proposal_data.variants.map((o,a)=>[a+1,()=>t({variant:a+1})])),preview:ct,editor({proposal:e,schema:t,choices:o}){let{variants:a,subject:n}=e.proposal_data,r=n===null?["text"]:["subject","text"];return{schema:{...at(t,r),required:r},initial:{subject:n,text:a[o.variant-1]}}}},lt=({proposal_data:e,result:t})=>e.variants.indexOf(t?.text)+1;function ct({workspace:e,proposal:t,choices:o,choose:a}){let{influencer:n,campaign:r,to:i,subject:s,variants:c,grade:m,generator:u}=t.proposal_data,{from:d,signature:l,note:p,notes:f,held:g}=t.proposal_data,b=!!a&&n.needs_check,w=lt(t),_=t.status==="executed"?"Sent":"Approved",h=n.followers!==null&&`${st(n.followers)} followers`,$=[n.name,`@${n.handle}`,h,m&&`grade ${m}`],k=(y,v)=>A`<label class="option">
    ${a&&A`<input type="radio" name="variant" checked=${o.variant===v+1}
        onInput=${()=>a({variant:v+1})} />`}
    <span><small>Variant ${v+1} ${w===v+1&&de("sent",_)}</small>${y}</span>
  </label>`;return A`
    ${p&&A`<p class="notice warn">${p}</p>`}
    ${a&&g&&!b&&A`<p class="notice warn">${g}</p>`}
    ${T(e,{...n,notes:f,needs_check:b})}
    ${it({to:$.filter(Boolean).join(" · "),by:i?`Email to ${i}`:"Instagram DM, which you send by hand",...d&&{from:d},campaign:r.name,...s&&{subject:s}})}
    <fieldset class="variants">
      <legend>Written by ${rt[u]}</legend>
      ${c.map(k)}
    </fieldset>
    ${l&&A`<p class="option"><span><small>Signature</small>${l}</span></p>`}
    ${t.result?.text&&!w&&A`<p class="option">
        <span><small>The reviewer's text ${de("sent",_)}</small>${t.result.text}</span>
      </p>`}`}import{confirmAction as $e,empty as Ct,html as U,moment as St,toast as Et}from"../greenroom.js";import{card as dt,count as mt,html as D,useEffect as ut,usePager as pt,useRemote as ht}from"../greenroom.js";var ue=({deliveries:e,held:t,next:o})=>!e.length&&!t&&!o;function I(e,t,{intro:o,none:a,actions:n}){let r=pt(),i=d=>e.read("list_deliveries",d),[s,c]=ht(e,i,{state:t,after:r.cursor});ut(()=>{r.cursor&&s&&ue(s)&&r.reset()},[s]);function m(d){let{influencerId:l,campaignId:p,handle:f,name:g,campaign:b,to:w,subject:_,text:h}=d,{error:$,obstacle:k,sender:y}=d,v=t!=="failed"&&(k??d.waiting),C=d.needs_check&&(t==="ready"?!d.block:!k),L={title:g?`${g} (@${f})`:`@${f}`,about:[b,w,y&&`from ${y}`].filter(Boolean).join(" · ")};return D`<div key="${l}/${p}">${dt(L,D`
      <div class="stack">
        ${$&&D`<p class="notice bad">${$}</p>`}
        ${v&&!C&&D`<p class="notice warn">${v}</p>`}
        ${t!=="sent"&&T(e,{...d,id:l})}
        <p class="option"><span>${_&&D`<small>${_}</small>`}${h}</span></p>
      </div>
      <footer>${n(d,{influencerId:l,campaignId:p})}</footer>`)}</div>`}function u({deliveries:d,held:l,held_back:p,next:f}){return ue(s)?[a,r.view(null)]:D`<div class="stack narrow">
      <p class="muted">${o}</p>
      ${d.map(m)}
      ${l>0&&D`<section class="stack" aria-label="Held back">
          <h2>Held back: ${mt(l,"message")}</h2>
          ${p.map(m)}
        </section>`}
      ${r.view(f)}
    </div>`}return c??u(s)}import{badge as q,closeDialogs as he,confirmAction as fe,html as O,moment as z,number as $t,openDialog as bt,readable as wt,useRemote as yt}from"../greenroom.js";import{only as ft,openAction as gt}from"../greenroom.js";var pe=["handle","name","email","followers","grade","category","bio","notes"];async function G(e,t){let{input:o}=await e.get("forms/add_influencer");for(let n of["handle","email"])o.properties[n].format="text";let a=n=>["update_influencer",{...n,influencerId:t.id,liftX:t.grade==="X"}];await gt(e,{title:t?`Edit @${t.handle}`:"Add an influencer",action:"Save",schema:ft(o,pe),initial:t,unchanged:t&&a(Object.fromEntries(pe.map(n=>[n,t[n]]))),call:n=>t?a(n.changes()):["add_influencer",n.values()]})}var ge={unsubscribed:"This address has unsubscribed",imported:"This address opted out in an imported list",graded:"This address belongs to someone graded X",bounced:"Mail to this address bounced"},vt={reply:["Reply","good"],auto_reply:["Automatic reply",null],bounce:["Bounce","bad"],unsubscribe:["Unsubscribed","bad"]};function _t(e){return e?e.error?.code==="delivery_unknown"?q("pending","Outcome unknown"):e.error?.code==="cancelled"?q("cancelled"):q(e.status,e.captured?"Captured locally":void 0):q("none","No draft")}function kt({channel:e,email:t,sender:o,sent_at:a,approved_at:n,error:r}){let i=e==="dm"?"Instagram DM":`Email to ${t}`,s=a?`sent ${z(a)}`:n&&`approved ${z(n)}`;return[i,o&&`from ${o.address}`,s,r?.error].filter(Boolean).join(" · ")}function N(e,{id:t,handle:o},a){function n(l){return he(),G(e,l)}function r({handle:l,grade:p}){he();let f=p==="X"?"They stay on the do-not-contact list.":"A later import could add them again. To prevent all contact, grade them X first.";return fe(e,"delete_influencer",{influencerId:t},{title:`Delete @${l}?`,intro:`Their details, drafts and replies are erased for good. ${f}`,action:"Delete",danger:!0,done:a})}let i=({email:l,suppressed:p})=>fe(e,"allow_address",{influencerId:t},{title:`Allow email to ${l}?`,intro:`${ge[p]}. Allow it only if they asked you to, or the fault is mended.`,action:"Allow email",danger:!0}),s=(l,p)=>e.act("enroll_influencer",{influencerId:t,campaignId:l,enrolled:p}),c=({campaignId:l,campaignName:p,enrolled:f,draft:g})=>O`<li>
    <div class="lines">
      <b>${p}</b>
      ${g&&O`<small>${kt(g)}</small><small>${g.text}</small>`}
    </div>
    ${_t(g)}
    <button type="button" class="small" onClick=${()=>s(l,!f)}>
      ${f?"Take out":"Enrol again"}
    </button>
  </li>`,m=({id:l,kind:p,sender:f,subject:g,text:b,received_at:w})=>O`
    <div class="option" key=${l}>
      <span>
        <small>${q(null,...vt[p])} ${f} · ${z(w)} · ${g}</small>
        ${b}
      </span>
    </div>`;function u(l){let{name:p,email:f,followers:g,grade:b,category:w,bio:_,enrollments:h,replies:$}=l;return O`
      ${l.suppressed&&O`<div class="notice warn row lead">
          <span>${ge[l.suppressed]}, so it gets no email.</span>
          ${b!=="X"&&O`<button type="button" class="small" onClick=${()=>i(l)}>Allow again</button>`}
        </div>`}
      ${T(e,l)}
      ${wt({name:p,email:f,followers:$t(g),grade:b,category:w,bio:_})}
      <div class="row">
        <button type="button" onClick=${()=>n(l)}>Edit</button>
        <button type="button" class="danger" onClick=${()=>r(l)}>Delete</button>
      </div>
      ${$.length>0&&O`<h3>Replies</h3>${$.map(m)}`}
      ${h.length>0&&O`<h3>Campaigns</h3><ul class="rows card sample">${h.map(c)}</ul>`}`}function d(){let l=()=>e.read("get_influencer",{influencerId:t}),[p,f]=yt(e,l);return f??u(p)}bt({title:`@${o}`,body:d})}var be="delivery_unknown",we=e=>`It was last approved at ${St(e)}. Look in your sent mail from then on.`;function ye({workspace:e}){function t(n,r){let{handle:i,error_code:s,approved_at:c}=n,{resend_to:m,resend_from:u}=n,d={...r,to:m,sender:u,approvedAt:c},l=()=>Et(m?`The email to @${i} is queued again.`:`The DM to @${i} is under Ready to send again.`);return s!==be?e.act("resend_message",d).then(l):$e(e,"resend_message",d,{title:`Send it again, to ${m}?`,intro:`It may have reached @${i}. ${we(c)} Otherwise they could get it twice.`,action:"Send again",danger:!0,done:l})}function o({to:n,approved_at:r},i,s){let c={...i,happened:s,approvedAt:r};return $e(e,"resolve_message",c,{title:`Record the email to ${n} as ${s?"sent":"not sent"}?`,intro:`${we(r)} This cannot be changed later.`,action:s?"It was sent":"It was not sent"})}function a(n,r){let{influencerId:i,handle:s,error_code:c,resend_to:m,obstacle:u}=n,d=n.resend_from===n.sender?"":` from ${n.resend_from}`;return U`
      ${u&&U`<small>It cannot be sent again. ${u}</small>`}
      ${c===be&&U`<button onClick=${()=>o(n,r,!0)}>It was sent</button>
          <button onClick=${()=>o(n,r,!1)}>It was not sent</button>`}
      ${u?U`<button onClick=${()=>N(e,{id:i,handle:s})}>Open @${s}</button>`:U`<button class="wraps" onClick=${()=>t(n,r)}>
              ${m?`Send again to ${m}${d}`:"Move to Ready to send"}
            </button>`}`}return I(e,"failed",{intro:"Sending one again is logged as a new approval by you.",none:Ct("check","No failed deliveries","An approved message that was cancelled or could not be sent appears here, with the reason."),actions:a})}import{badge as De,card as Vt,count as Te,empty as Ne,html as E,label as Jt,labelled as te,number as Re,searchBox as Qt,select as M,table as zt,tickBox as Zt,useEffect as en,useRemote as je,useSelection as tn}from"../greenroom.js";import{count as ve,openForm as It,toast as Ot}from"../greenroom.js";var Z=50;function _e(e,t,o){async function a(r){let[i,s]=[[...o.ids],r.values().campaign],c=0;for(;i.length;)try{let u={campaignId:s,influencerIds:i.slice(0,Z)};await e.act("enroll_influencer",u,{wait:i.length<=Z}),i.splice(0,Z)}catch(u){let d=i.indexOf(u.details?.influencerId);if(d<0)throw u;i.splice(d,1),c+=1}let m=c?` Left out ${ve(c,"influencer")} that had been deleted.`:"";Ot(`Enrolled in ${t[s]}.${m}`),o.clear()}let n=Object.keys(t);It({title:`Enrol ${ve(o.ids.length,"influencer")}`,intro:!n.length&&"There is no campaign yet. Create one under Campaigns first.",action:"Enrol",schema:{properties:{campaign:{enum:n,names:t}},required:["campaign"]},submit:a})}import{useEffect as xt,useState as At}from"../greenroom.js";var Dt=["search","tier","grade","needsCheck","category","campaignId","draftStatus","outcome","page"];function ke(e){let t=new URLSearchParams(location.hash.split("?")[1]),o=Object.fromEntries(Dt.map(n=>[n,t.get(n)??""])),a=Math.max(1,Number.parseInt(o.page,10)||1);return{...o,page:a,campaignId:t.get("campaignId")??e??""}}function Ce(e){let[t,o]=At(()=>ke(e));xt(()=>{let n=()=>o(ke(e));return addEventListener("hashchange",n),()=>removeEventListener("hashchange",n)},[]);function a(n){let r={...t,page:1,...n};r.campaignId||Object.assign(r,{draftStatus:"",outcome:""});let i=Object.entries(r).filter(([c,m])=>c==="page"?m>1:m||c==="campaignId"&&e),s=i.length?`?${new URLSearchParams(i)}`:"";history.replaceState(null,"",location.hash.split("?")[0]+s),o(r)}return[t,a]}import{bar as Bt,count as Oe,html as V,loading as Xt,number as j,openDialog as Ht,Store as Wt,toast as Gt,useStore as Yt}from"../greenroom.js";import{count as B,html as S,label as Tt,labelled as Se,number as X,select as R,table as Nt}from"../greenroom.js";var Rt=5,ee=500,jt={"":"Detect the encoding","utf-8":"UTF-8","utf-16":"UTF-16",cp949:"Korean (CP949)",cp1252:"Western (CP1252)"},Ee={"":"Only wishes about contact",ignore:"Not imported",handle:"Instagram handle",link:"Profile URL",...Se(["name","first_name","last_name","email","followers","grade","category"]),...Se(["bio","notes","status","platform","needs_check"]),opt_out:"Do not contact",opt_in:"May be contacted"},Mt=["ignore","notes","status","opt_out","opt_in"],Pt={rows:{opt_out:"Do not contact them",people:"Ordinary people",ignore:"Leave out"},columns:{opt_out:"Yes means do not contact",opt_in:"Yes means may be contacted",notes:"Keep it as notes",ignore:"Do not import it"}},K=e=>e.questions.filter(({answer:t})=>!t).length,Ie=(e,t)=>[e.sheet?.questions.length>0&&Lt(e,t),e.sheet&&!K(e.sheet)&&Ft(e.sheet),qt(e,t),e.sheet?.rows.length>0&&Ut(e.sheet.rows)];function Lt({sheet:e,choices:t},o){function a({text:r,choice:i,key:s,answers:c,answer:m}){let u=Object.fromEntries(c.map(l=>[l,Pt[i][l]])),d=l=>o({choices:{...t,[i]:{...t[i],[s]:l}}});return S`<div class="question" key="${i} ${s} ${r}">
      <span>${r}</span>
      ${R(r,m??"",{...!m&&{"":"Choose…"},...u},d)}
    </div>`}let n=K(e);return S`<div class="notice stack ${n?"warn":""}">
    <b>${n?`Answer ${B(n,"question")} before anything is imported`:"Your answers"}</b>
    ${e.questions.map(a)}
  </div>`}function Ft({source:e,rows:t,held:o,opt_outs:a,refused:n,warnings:r,layout:i}){let s=t.filter(p=>p.grade==="X").map(p=>`@${p.handle}`),c=new Set(o),m=t.filter(p=>c.has(p.handle)).map(p=>`@${p.handle}: ${p.notes??""}`),u=p=>p.map(({row:f,cause:g})=>`Row ${f}: ${g}`),d=a.length,l=[`Read as ${e}.`,i.sheets.length>1&&`The file has ${B(i.sheets.length,"sheet")}.`,d>0&&`${X(d)} more ${d>1?"addresses":"address"} opted out.`];return S`
    <div>
      <h3>${B(t.length,"row")} ready to import</h3>
      <p class="muted">${l.filter(Boolean).join(" ")}</p>
    </div>
    ${Y(s,`${X(s.length)} will be graded X, do not contact`)}
    ${Y(m,`${X(m.length)} will get nothing until their note has been answered`)}
    ${Y(u(n),`${B(n.length,"row")} will be left out`)}
    ${Y(u(r),`${B(r.length,"cell")} to check, in rows that will be imported`)}`}function Y(e,t){return e.length?S`<div class="notice warn row-notes">
    <b>${t}</b>
    <ul tabindex="0" aria-label=${t}>
      ${e.slice(0,ee).map(o=>S`<li>${o}</li>`)}
      ${e.length>ee&&S`<li>…and ${X(e.length-ee)} more.</li>`}
    </ul>
  </div>`:null}function qt({layout:e,choices:t,encoding:o},a){let n=Object.fromEntries((e?.sheets??[]).map(d=>[d,d])),r=Array.from({length:Math.max(10,(e?.header_row??0)+1)},(d,l)=>l?`Titles in row ${l}`:"No row of titles"),i=()=>({...t,sheet:e.sheet,header_row:e.header_row}),s={"":"A list of people",...e?.sheets.length>1&&{sheet:"Do not contact anyone on this sheet"},file:"Do not contact anyone in this file"},c=t.opt_outs==="file"?"file":null;function m(d,l){let p=Object.entries(t.columns??{}).filter(([g,b])=>g!==d&&(b!==l||Mt.includes(l))),f=Object.fromEntries(l?[...p,[d,l]]:p);return a({choices:{...i(),columns:f}})}let u=({letter:d,title:l,field:p,example:f})=>{let g=l||`Column ${d}`,{"":b,...w}=Ee,_=p&&!t.columns?.[d]?w:Ee;return S`<div key=${d}>
      <b>${g}</b>
      <small>${f||"Empty"}</small>
      ${R(`Read ${g} as`,p??"",_,h=>m(d,h))}
    </div>`};return S`
    <div class="row">
      ${R("Kind of list",t.opt_outs??"",s,d=>a({choices:{...t,opt_outs:d||null}}))}
      ${e?.sheets.length>1&&R("Sheet",e.sheet,n,d=>a({choices:{sheet:d,opt_outs:c}}))}
      ${e&&R("Header",e.header_row,r,d=>a({choices:{...i(),header_row:Number(d),columns:{},rows:{}}}))}
      ${!e?.sheet&&R("Encoding",o,jt,d=>a({encoding:d}))}
    </div>
    ${e&&S`<div class="column-map">${e.columns.map(u)}</div>`}`}function Ut(e){let t=["handle","name","email","followers","grade","notes"].filter(n=>e.some(r=>n in r)),o=n=>r=>n==="followers"?X(r[n]):r[n],a=Object.fromEntries(t.map(n=>[Tt(n),o(n)]));return S`<div class="card sample">${Nt(e.slice(0,Rt),a)}</div>`}var xe=4;function Kt({rows:e,opt_outs:t,chunk_rows:o}){let a=(i,s)=>Array.from({length:Math.ceil(i.length/s)},(c,m)=>i.slice(m*s,(m+1)*s)),n=i=>e.filter(s=>s.grade==="X"===i),r=[...a(n(!0),o/2),...a(n(!1),o)];return[...a(t,o).map(i=>({optOuts:i})),...r.map(i=>({rows:i}))]}function Ae(e){let t=Object.assign(new Wt,{file:null,encoding:"",choices:{}}),o;async function a(s){let c=Symbol();o=c,t.update({...s,sheet:null,problem:null,progress:null});let{file:m,encoding:u,choices:d}=t;if(!m)return;if(m.size>xe*2**20){let f=`The file is over ${xe} MB. Split it, or use greenroom influencers import.`;return t.update({problem:f})}let l=new URLSearchParams({encoding:u,name:m.name,choices:JSON.stringify(d)}),p=await e.request("POST",`sheets?${l}`,m).then(f=>({sheet:f,layout:f.layout}),({message:f,details:g})=>({problem:f,...g?.columns&&{layout:g}}));o===c&&t.update(p)}async function n({target:s}){let c=t.sheet?Kt(t.sheet):[];if(t.file&&!t.sheet&&!t.problem)throw new Error("The file is still being read. Look over the preview, then import it.");if(t.sheet&&K(t.sheet))throw new Error("Nothing was imported. Once each question is answered, press Import again.");if(!c.length)throw new Error("Choose a file that has at least one row to import.");let m={chunks:0,rows:0,created:0,updated:0,unchanged:0,kept:0,held:0},u=t.progress??m;for(;u.chunks<c.length&&s.isConnected;){let $=c[u.chunks],k=$===c.at(-1),y=await e.act("import_influencers",$,{wait:k});for(let v of["created","updated","unchanged"])u[v]+=y[v];u.kept+=y.kept_x.length,u.held+=y.needs_check.length,u.rows+=$.rows?.length??0,u.chunks+=1,t.update({progress:u})}let{rows:d,created:l,updated:p,unchanged:f,kept:g,held:b}=u,w=g?` ${j(g)} stay graded X.`:"",_=b?` ${j(b)} held for a check.`:"",h=`${j(l)} new, ${j(p)} updated, ${j(f)} unchanged`;Gt(`Imported ${Oe(d,"row")}: ${h}.${w}${_}`)}let r=()=>V`
    <label class="field">
      <span>Spreadsheet</span>
      <input type="file" accept=".csv,.tsv,.txt,.xlsx"
        onChange=${({target:s})=>a({file:s.files[0],choices:{},layout:null})} />
      ${!t.file&&V`<small>
          CSV or XLSX with a column of handles. Rows are matched by handle, so importing twice is
          safe.
        </small>`}
    </label>`;function i(){let{file:s,sheet:c,problem:m,progress:u}=Yt(t);return u?V`<p role="status">
          ${j(u.rows)} of ${Oe(c.rows.length,"row")} imported.
        </p>
        ${Bt(u.rows/c.rows.length)}`:[r(),m&&V`<p class="notice bad" role="alert">${m}</p>`,s&&!c&&!m&&Xt(),s&&Ie(t,a)]}Ht({title:"Import influencers",action:"Import",wide:!0,submit:n,body:i})}var Me=25,nn={"":"Any tier",...te(["nano","micro","mid","macro","mega"])},on={"":"Any grade",...Object.fromEntries(["A++","A+","A","B","C","X"].map(e=>[e,e]))},sn={"":"Any draft",none:"No draft",...te(["pending","approved","sent","rejected","failed"])},an={"":"Any outcome",...te(["replied","bounced","unsubscribed"])};function Pe({workspace:e,item:t}){let[[o,a],n]=[Ce(t),tn()],{page:r,...i}=o,s=Object.fromEntries(Object.entries(i).filter(([,h])=>h)),[c,m]=je(e,()=>Promise.all([W(e),e.read("list_categories"),e.read("list_influencers",{needsCheck:!0,perPage:1})])),[u,d]=je(e,async h=>({...await e.read("list_influencers",h),page:h.page}),{...s,needsCheck:!!s.needsCheck,page:r,perPage:Me}),l=h=>$=>a({[h]:$}),p=Math.max(1,Math.ceil((u?.total??0)/Me));en(()=>{u?.page===r&&r>p&&a({page:p})},[u]);async function f(){let h=[];do h.push(await e.read("export_influencers",{after:h.at(-1)?.next}));while(h.at(-1).next);let $=URL.createObjectURL(new Blob(h.map(k=>k.csv),{type:"text/csv"}));Object.assign(document.createElement("a"),{href:$,download:`${e.id}-influencers.csv`}).click(),URL.revokeObjectURL($)}let g={Influencer:h=>E`<div class="person">
      ${Zt(`Select @${h.handle}`,n,h.id)}
      <button class="lines" onClick=${()=>N(e,h,()=>n.remove(h.id))}>
        <b>@${h.handle}</b>
        <small>${[h.name,h.email].filter(Boolean).join(" · ")}</small>
        ${h.needs_check&&E`<small>${De("pending","Needs a check")} ${h.notes}</small>`}
      </button>
    </div>`,Followers:h=>Re(h.followers),Tier:h=>h.tier&&Jt(h.tier),Grade:h=>h.grade==="X"?De("rejected","Do not contact"):h.grade,Category:h=>h.category};function b({influencers:h,total:$}){return $?E`${zt(h,g)}
        <footer class="pager">
          <span class="muted">
            ${Te($,"influencer")}${p>1&&`, page ${r} of ${Re(p)}`}
          </span>
          <button class="small" disabled=${r===1} onClick=${()=>a({page:r-1})}>
            Previous
          </button>
          <button class="small" disabled=${r>=p} onClick=${()=>a({page:r+1})}>
            Next
          </button>
        </footer>`:Object.keys(s).length?Ne("send","Nobody matches","Try a shorter search, or fewer filters."):Ne("send","No influencers yet","Import a spreadsheet, or let an agent add them.")}function w(h){let $=(C,L)=>E`<button class="small" onClick=${()=>a({needsCheck:L})}>${C}</button>`,k=({id:C})=>n.ids.length?n.has(C):o.needsCheck,y=u?.influencers.filter(C=>C.needs_check&&k(C)),v=()=>Q(e,y,n.clear);return!h&&!o.needsCheck?null:E`<div class="notice row lead ${h?"warn":""}">
      <span>
        ${h?`Nothing goes to ${Te(h,"influencer")} until someone answers a note.`:"Every note is answered."}
      </span>
      ${y?.length>0&&E`<button class="small" onClick=${v}>Allow contact with ${y.length}</button>`}
      ${o.needsCheck?$("Show everyone",""):$("Show them","yes")}
    </div>`}function _([{campaigns:h},{categories:$},k]){let y=Object.fromEntries(h.map(({id:H,name:Ge})=>[H,Ge])),v=[...$,o.category].filter(Boolean).map(H=>[H,H]),C=E`
      ${n.ids.length>0&&E`<button class="primary" onClick=${()=>_e(e,y,n)}>
          Enrol ${n.ids.length} in a campaign
        </button>`}
      <button onClick=${f}>Export</button>
      <button onClick=${()=>G(e)}>Add</button>
      <button class=${!n.ids.length&&"primary"} onClick=${()=>Ae(e)}>
        Import
      </button>`,L=Vt({title:"Influencers",about:"Tick people to enrol them in a campaign.",actions:C},E`
      <div class="row filters">
        ${Qt("Search by name, handle, email or URL",o.search,l("search"))}
        ${M("Tier",o.tier,nn,l("tier"))}
        ${M("Grade",o.grade,on,l("grade"))}
        ${M("Category",o.category,{"":"Any category",...Object.fromEntries(v)},l("category"))}
        ${M("Campaign",o.campaignId,{"":"Any campaign",...y},l("campaignId"))}
        ${o.campaignId&&M("Draft",o.draftStatus,sn,l("draftStatus"))}
        ${o.campaignId&&M("Outcome",o.outcome,an,l("outcome"))}
      </div>
      ${d??b(u)}`);return E`<div class="stack">${w(k.total)}${L}</div>`}return m??_(c)}import{ago as rn,card as ln,confirmDanger as cn,empty as dn,html as x,number as Le,only as mn,openForm as un,readable as pn,SettingsCard as hn,useRemote as fn}from"../greenroom.js";var Fe={required:["address","host","password"],properties:{address:{format:"text",title:"Send from",maxLength:254},host:{},port:{type:"integer",description:"Empty means 587, or 465 for TLS."},security:{enum:["starttls","tls"]},username:{description:"Empty means the address."},password:{format:"password",title:"App password",maxLength:500,description:"It is stored encrypted and never shown."},testTo:{format:"text",title:"Send a test to",maxLength:254,description:"Optional."},imap:{type:"boolean",title:"Read replies and bounces",description:"Only answers to mail that was sent from here are stored. Nothing is marked read."},imapHost:{title:"IMAP server",description:"Empty means the same server."},imapPort:{type:"integer",title:"IMAP port",description:"Empty means 993."}}},ne={gmail:{name:"Gmail",fields:["address","password","testTo","imap"]},smtp:{name:"an SMTP server",fields:Object.keys(Fe.properties)},ses:{name:"Amazon SES",fields:["address","testTo"]}};function qe({workspace:e}){let[t,o]=fn(e,()=>Promise.all([e.read("get_mailbox"),e.get("forms/update_mailbox")])),a=c=>e.act("update_mailbox",Object.fromEntries(Object.entries(c).map(([m,u])=>[m,u??""])));function n(c,m){let{name:u,fields:d}=ne[c],l={...m,imap:!!m?.imapHost},p=d.filter(f=>(l[f]??null)!==null);un({title:`Connect ${u}`,intro:`The connection is checked before anything is saved. ${m?"The sender name, signature and daily limit stay as they are. Email that was approved for this address does not go from another.":""}`,action:"Connect",schema:mn(Fe,d),initial:Object.fromEntries(p.map(f=>[f,l[f]])),submit:f=>e.send("PUT","mailbox",{provider:c,...f.values()})})}let r=([c,{name:m}])=>x`<button onClick=${()=>n(c)}>Connect ${m}</button>`,i=()=>cn({title:"Disconnect the mailbox?",text:"Queued email fails at its turn, unless this address is connected again by then. New drafts will be Instagram DMs.",action:"Disconnect",submit:()=>e.send("DELETE","mailbox")});function s([{mailbox:c,sentToday:m,inbox:u},d]){if(!c)return dn("send","No mailbox is connected","Connect one to send approved drafts by email. Until then, every draft is an Instagram DM.",x`<div class="row">${Object.entries(ne).map(r)}</div>`);let{address:l,provider:p,host:f,port:g,captured:b,dailyLimit:w}=c;return x`<div class="stack narrow">
      ${ln({title:"Mailbox",actions:x`
            ${c.imapHost&&x`<button onClick=${()=>e.act("check_replies")}>Check for replies</button>`}
            <button onClick=${()=>n(p,c)}>
              ${f?"Change password or server":"Change address"}
            </button>
            <button class="danger" onClick=${i}>Disconnect</button>`},x`<div class="stack">
        ${b&&x`<p class="notice warn">
            This is a local run, so SES mail is captured and reaches nobody.
          </p>`}
        ${u?.error&&x`<p class="notice bad">Replies are not being read. ${u.error}</p>`}
        ${pn({from:l,through:f?`${f}:${g}`:ne[p].name,sentToday:`${Le(m)} of ${Le(w)}`,replies:c.imapHost?`From ${c.imapHost}, ${u?.checked_at?`read ${rn(u.checked_at)}`:"not read yet"}`:"Not read"})}
      </div>`)}
      <${hn} title="Sending" about="Mail past the daily limit waits for the next day, or until you raise the limit."
        schema=${d.input} values=${c} save=${a} />
    </div>`}return o??s(t)}import{confirmAction as gn,copy as $n,empty as bn,html as oe,toast as Ue}from"../greenroom.js";function Be({workspace:e}){async function t(i,s){await e.act("mark_dm_sent",s),Ue(`The DM to @${i} is marked as sent. You can undo that under Sent.`)}let o=({handle:i,block:s,obstacle:c},m)=>gn(e,"release_dm",{...m,block:s},{title:`Release the DM to @${i}?`,intro:`${c} Release it only if that was not their own wish, as with a manager's address. The address still gets no email.`,action:"Release",danger:!0});async function a({handle:i},s){await e.act("cancel_message",s),Ue(`The DM to @${i} is cancelled. You can bring it back under Failed.`)}let n=(i,s)=>oe`
    <button onClick=${()=>N(e,{id:s.influencerId,handle:i.handle})}>
      Open @${i.handle}
    </button>
    ${i.block&&oe`<button onClick=${()=>o(i,s)}>Release</button>`}
    <button onClick=${()=>a(i,s)}>Do not send</button>`,r=({handle:i,text:s,link:c},m)=>oe`
    <button onClick=${()=>$n(s)}>Copy text</button>
    <a class="button" href=${c} target="_blank" rel="noreferrer">Open conversation</a>
    <button class="primary" onClick=${()=>t(i,m)}>Mark as sent</button>`;return I(e,"ready",{intro:"Instagram does not let a business start a conversation through its API, so you send these yourself.",none:bn("send","Nothing to send","Instagram DMs that you approve in Review wait here for you to send them."),actions:(i,s)=>(i.obstacle?n:r)(i,s)})}import{badge as se,empty as wn,html as Xe,moment as yn,toast as vn}from"../greenroom.js";var _n={replied:"good",bounced:"bad",unsubscribed:"bad"};function He({workspace:e}){async function t({handle:o},a){await e.act("unmark_dm_sent",a),vn(`The DM to @${o} is back under Ready to send.`)}return I(e,"sent",{intro:"Email that the mail server accepted, and DMs that you marked as sent.",none:wn("send","Nothing sent yet","Approve a draft in Review, and it appears here once it has gone out."),actions:(o,a)=>Xe`
      ${o.captured?se("pending","Captured locally, not delivered"):se("sent")}
      ${o.outcomes.map(n=>se(n,void 0,_n[n]))}
      <small>${yn(o.sent_at)}</small>
      ${o.channel==="dm"&&Xe`<button class="small" onClick=${()=>t(o,a)}>Mark as not sent</button>`}`})}import{confirmAction as kn,empty as Cn,html as ae,moment as Sn,toast as En,until as In}from"../greenroom.js";function We({workspace:e}){async function t({handle:n},r){await e.act("send_message_now",r),En(`The email to @${n} is on its way.`)}let o=({handle:n,to:r},i)=>kn(e,"cancel_message",i,{title:`Stop the email to @${n}?`,intro:`Nothing goes to ${r}. It moves to Failed, from where you can send it after all.`,action:"Do not send",danger:!0}),a=({next_try:n})=>n&&ae`<small>Next try: ${In(n)>0?Sn(n):"now"}</small>`;return I(e,"queued",{intro:"Approved email that has not left yet. Send now also goes past the daily limit.",none:Cn("check","No email is waiting","Approved email waits here until it is sent."),actions:(n,r)=>ae`
      ${n.obstacle?ae`<small>If that is still so at its turn, it moves to Failed.</small>`:a(n)}
      <button onClick=${()=>o(n,r)}>Cancel</button>
      <button disabled=${!!(n.obstacle||n.needs_check)} onClick=${()=>t(n,r)}>Send now</button>`})}var P={section:"Outreach",icon:"send"},No=[{...P,path:"influencers",title:"Influencers",view:Pe},{...P,path:"campaigns",title:"Campaigns",view:re},{...P,path:"ready",title:"Ready to send",view:Be},{...P,path:"waiting",title:"Waiting",view:We},{...P,path:"sent",title:"Sent",view:He},{...P,path:"failed",title:"Failed",view:ye},{section:"Settings",path:"mailbox",title:"Mailbox",view:qe}],Ro=[me];export{No as pages,Ro as reviews};
